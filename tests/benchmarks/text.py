"""What reading text costs, beside Sudachi's bare tokenize(), and how it grows with the input.

python -m tests.benchmarks.text
"""

import time
import tracemalloc
from dataclasses import replace

from sudachipy import Dictionary

from sakuin.events import Article, Keyword
from sakuin.text import MentionFinder, train_analyzer
from tests.benchmarks import corpus
from tests.text.awkward import AWKWARD, KEYWORDS


def articles_of(name):
    rows = corpus.load(name)
    return rows, [Article(r["id"], r["title"], r.get("body", ""), r.get("source")) for r in rows]


def timed(function, *args):
    start = time.process_time()
    result = function(*args)
    return result, time.process_time() - start


def report(label, analyzer, keywords, articles, batch=256):
    finder, build = timed(MentionFinder, [Keyword(keyword) for keyword in keywords])
    read = find = 0
    for start in range(0, len(articles), batch):
        documents, seconds = timed(analyzer.read, articles[start : start + batch])
        read += seconds
        find += timed(finder.find, documents)[1]
    read, find = (1e6 * seconds / len(articles) for seconds in (read, find))
    print(f"{label}: read {read:.0f} µs, mentions {find:.0f} µs; finder built in {build:.2f} s")


def speed():
    rows, articles = articles_of("livedoor")
    tokenizer = Dictionary().tokenizer()
    texts = [f"{article.title}\n{article.body}"[:12_000] for article in articles[::5]]
    _, seconds = timed(lambda: [len(tokenizer.tokenize(text)) for text in texts])
    print(f"Sudachi: {1e6 * seconds / len(texts):.0f} µs an article")
    analyzer, seconds = timed(train_analyzer, articles)
    print(f"training: {1e6 * seconds / len(articles):.0f} µs an article")
    keywords = corpus.choose_keywords(rows, 50_000)
    report("livedoor", analyzer, keywords[:1000], articles)
    report("the commonest words", analyzer, corpus.choose_keywords(rows, ceiling=1), articles)
    report("batches of one", analyzer, keywords[:1000], articles[::5], batch=1)
    report("titles", analyzer, keywords[:1000], [replace(a, body="") for a in articles])
    report("50,000 keywords", analyzer, keywords, articles)
    rows, english = articles_of("inspec")
    report("English abstracts", train_analyzer(english), corpus.choose_keywords(rows), english)
    return analyzer


def growth(analyzer):
    finder = MentionFinder(KEYWORDS)
    for name, unit in AWKWARD.items():
        costs = []
        for length in (200_000, 2_000_000):
            article = Article("a", body=unit * (length // len(unit)))
            seconds = timed(lambda a: finder.find(analyzer.read([a])), article)[1]
            tracemalloc.start()
            finder.find(analyzer.read([article]))
            costs.append(f"{seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()
        print(f"{name}: {costs[0]} at 200,000 characters; {costs[1]} at 2,000,000")


if __name__ == "__main__":
    growth(speed())
