"""The baselines that need no broker: Sudachi alone, and a plain pipeline on Sakuin's libraries."""

import heapq
import time
from collections import defaultdict

import hnswlib
import numpy as np
import orjson
import sudachipy
import xgboost
from gensim.models import Word2Vec
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

PIECE = 10_000  # characters; Sudachi refuses more than 49,149 bytes
CONTENT = [("名詞",), ("動詞",), ("形容詞",)]
DIMENSIONS, CLUSTERS, KEPT, CANDIDATES, TOP = 200, 60, 1000, 25, 100


def pieces(article):
    text = f"{article['title']}\n{article['body']}"
    return [text[start : start + PIECE] for start in range(0, len(text), PIECE)]


def time_sudachi(articles):
    """CPU seconds for `tokenize()` on every article, with no token looked at."""
    tokenize = sudachipy.Dictionary().tokenizer().tokenize
    texts = [piece for article in articles for piece in pieces(article)]
    start = time.process_time()
    for text in texts:
        tokenize(text)
    return time.process_time() - start


class PlainPipeline:
    """What a careful engineer would write first: the same steps, one event at a time.

    It avoids the known blunders: SCDV is one matrix product and not a loop over a table of
    12,000-wide rows, XGBoost is called once an article on one thread, only candidates are scored,
    and pages are heaps. It does less than Sakuin: no storage, updates, duplicates or freshness.
    It is trained briefly, since quality does not change what serving costs.
    """

    def __init__(self, articles, keywords):
        dictionary = sudachipy.Dictionary()
        self.tokenize = dictionary.tokenizer().tokenize
        self.is_content = dictionary.pos_matcher(CONTENT)
        texts = [self.words(article) for article in articles]
        self._train_scdv(texts)
        self.keywords = keywords
        named = [self.words({"title": keyword, "body": ""}) for keyword in keywords]
        self.keyword_of = {words[0]: row for row, words in enumerate(named) if len(words) == 1}
        wide = np.array([self.scdv(words) for words in named])
        self.kept = np.argsort(-np.square(wide).sum(axis=0))[:KEPT]
        self.keyword_vectors = np.ascontiguousarray(wide[:, self.kept])
        self._train_reranker(texts)
        self.index = hnswlib.Index("ip", KEPT)
        self.index.init_index(100_000)
        self.pages = defaultdict(list)

    def words(self, article):
        return [
            token.normalized_form()
            for piece in pieces(article)
            for token in self.tokenize(piece)
            if self.is_content(token)
        ]

    def scdv(self, words):
        ids = [self.ids[word] for word in words if word in self.ids]
        ids, counts = np.unique(np.array(ids, dtype=int), return_counts=True)
        weights = self.weights[ids] * counts[:, None].astype(np.float32)
        vector = (weights.T @ self.vectors[ids]).ravel()
        vector /= np.linalg.norm(vector) or 1
        vector[np.abs(vector) < 0.04 * np.abs(vector).max()] = 0
        return vector

    def add(self, number, line):
        article = orjson.loads(line)
        words = self.words(article)
        vector = self.scdv(words)[self.kept]
        self.index.add_items(vector, number, num_threads=1)
        near = np.argpartition(-(self.keyword_vectors @ vector), CANDIDATES)[:CANDIDATES]
        candidates = list(self.mentions(words).union(near.tolist()))
        scores = self.reranker.inplace_predict(self.keyword_vectors[candidates] * vector)
        for keyword, score in zip(candidates, scores.tolist(), strict=True):
            page = self.pages[keyword]
            push = heapq.heappush if len(page) < TOP else heapq.heappushpop
            push(page, (score, article["id"], article["title"]))

    def mentions(self, words):
        return {self.keyword_of[word] for word in self.keyword_of.keys() & words}

    def listings(self):
        return [
            orjson.dumps({"keyword": self.keywords[keyword], "items": sorted(page, reverse=True)})
            for keyword, page in self.pages.items()
        ]

    def _train_scdv(self, texts):
        words = Word2Vec(texts, vector_size=DIMENSIONS, sg=1, epochs=1, min_count=2, workers=1).wv
        self.ids, self.vectors = words.key_to_index, words.vectors
        seen = [self.ids[word] for text in texts for word in set(text) if word in self.ids]
        idf = np.log(len(texts) / np.bincount(seen))
        mixture = GaussianMixture(CLUSTERS, covariance_type="spherical", tol=1, random_state=0)
        vectors = self.vectors.astype(float)
        self.weights = (mixture.fit(vectors).predict_proba(vectors) * idf[:, None]).astype("f4")

    def _train_reranker(self, texts):
        rng = np.random.default_rng(0)
        rows, labels = [], []
        for words in texts:
            if mentioned := sorted(self.mentions(words)):
                pair = [rng.choice(mentioned), rng.integers(len(self.keywords))]
                rows.extend(self.keyword_vectors[pair] * self.scdv(words)[self.kept])
                labels += [1, 0]
        settings = {"objective": "binary:logistic", "nthread": 1, "max_bin": 16}
        self.reranker = xgboost.train(settings, xgboost.DMatrix(np.array(rows), labels), 100)


def time_plain_pipeline(articles, keywords):
    """CPU seconds for each article, over an even sample of about a thousand."""
    step = max(len(articles) // 1000, 2)
    lines = [orjson.dumps(article) for article in articles[::step]]
    with threadpool_limits(1):
        pipeline = PlainPipeline(articles[1::step], keywords)
        start = time.process_time()
        for number, line in enumerate(lines):
            pipeline.add(number, line)
        assert pipeline.listings()
        return (time.process_time() - start) / len(lines)
