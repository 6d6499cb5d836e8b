"""How good tags and keyphrases are, and what they cost.

    python -m tests.benchmarks.tags livedoor|nando|inspec [--keywords FILE] [--encoder NAME]

Tags: pseudo-NDCG. They are scored from the body alone, and one that the title names is right.
Articles count if they have two tags or more and one is right. The model sees no scored title.
Keyphrases: F1 of the best ten against all gold phrases, Porter-stemmed, on Inspec's test part.
"""

import argparse
import re
import time
from dataclasses import replace
from itertools import batched

import numpy as np
import Stemmer
from sklearn.metrics import ndcg_score

import sakuin
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Article, Keyword
from sakuin.files import read_keywords
from sakuin.tagging import Tagger, keyphrases
from sakuin.text import MentionFinder
from tests.benchmarks import corpus

PORTER = Stemmer.Stemmer("porter")


def article(row):
    return Article(row["id"], row["title"], row["body"], row.get("source"))


def task(name):
    """Training articles, scored articles and keywords."""
    rows = corpus.load(name)
    if name == "nando":
        scored = [article(row) for row in rows]
        keywords = list(read_keywords(corpus.DATA / name / "keywords.tsv"))
        return [replace(each, title="") for each in scored], scored, keywords
    held_out = {"livedoor": "cold", "inspec": "test"}[name]
    training = [row for row in rows if row["split"] != held_out]
    keywords = [Keyword(word) for word in corpus.choose_keywords(training, ceiling=0.1)]
    scored = [article(row) for row in rows if row["split"] == held_out]
    return [article(row) for row in training], scored, keywords


def pseudo_ndcg(model, articles, encoder=None):
    names, finder = [keyword.keyword for keyword in model.keywords], MentionFinder(model.keywords)
    tagger, results, seconds = Tagger(model, model.keywords, finder, encoder), [], 0
    for batch in batched(articles, 256, strict=False):
        encoded = model.encode([replace(each, title="") for each in batch])
        mentions = finder.find(encoded.documents)
        start = time.process_time()
        tagged = tagger.tag(encoded, mentions)
        seconds += time.process_time() - start
        for row, (each, found) in enumerate(zip(batch, tagged, strict=True)):
            in_title = {names[span.keyword] for span in finder.spans(each.title)}
            own = mentions.article == row
            counts = {
                names[k]: n
                for k, n in zip(mentions.keyword[own], mentions.in_body[own], strict=True)
            }
            right = [t.keyword in in_title for t in found]
            if len(right) > 1 and any(right):
                rankings = zip(*((1, counts[t.keyword], t.score) for t in found), strict=True)
                results.append([ndcg_score([right], [scores]) for scores in rankings])
    means = dict(
        zip(("equal", "counts", "tags"), np.mean(results, axis=0).round(3).tolist(), strict=True)
    )
    return means | {"articles": len(results), "µs": round(1e6 * seconds / len(articles))}


def stemmed(phrase):
    return " ".join(PORTER.stemWords(re.findall("[a-z0-9]+", phrase.lower())))


def keyphrase_f1(model, rows, encoder=None):
    start, articles = time.process_time(), [article(row) for row in rows]
    found = keyphrases(model, articles, model.encode(articles), 10, encoder)
    seconds = time.process_time() - start
    right, sizes = [], []
    for row, phrases in zip(rows, found, strict=True):
        gold = set(map(stemmed, row["tags"]))
        right.append(len(gold & {stemmed(phrase.text) for phrase in phrases}))
        sizes.append(len(gold) + len(phrases))
    return {
        "micro": round(2 * sum(right) / sum(sizes), 3),
        "macro": round(float(np.mean(2 * np.divide(right, sizes))), 3),
        "µs": round(1e6 * seconds / len(rows)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_set", choices=["livedoor", "nando", "inspec"])
    parser.add_argument("--encoder")
    parser.add_argument("--keywords", help="default: nando's own, or 1,000 common words")
    args = parser.parse_args()
    training, scored, keywords = task(args.data_set)
    model = sakuin.train(training, args.keywords or keywords)
    for encoder in [None, SentenceEncoder(args.encoder)] if args.encoder else [None]:
        label = encoder.name if encoder else "word vectors"
        print(f"{label}: pseudo-NDCG {pseudo_ndcg(model, scored, encoder)}")
        if args.data_set == "inspec":
            rows = [row for row in corpus.load("inspec") if row["split"] == "test"]
            print(f"{label}: F1@10 {keyphrase_f1(model, rows, encoder)}")


if __name__ == "__main__":
    main()
