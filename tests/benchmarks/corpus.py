"""Inputs of any size for the benchmarks, made from a public data set.

    python -m tests.benchmarks.corpus livedoor --articles 100000 --keywords 1000 --out FOLDER

Recombined articles are real sentences in a new order: fit for timing, and for nothing else.
"""

import argparse
import gzip
import os
import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson

DATA = Path(os.environ.get("SAKUIN_SHARED", Path(__file__).parents[3] / "shared")) / "data"

WORD = re.compile(r"[ァ-ヺー]{3,20}|[一-鿿]{2,8}|[A-Za-z]{3,20}")
SENTENCE_END = re.compile(r"(?<=[。\n])|(?<=\. )")
EPOCH = datetime(2024, 1, 1, tzinfo=UTC)


def load(name="livedoor"):
    """The data set's own articles, as dicts."""
    with gzip.open(DATA / name / "articles.jsonl.gz") as lines:
        return [orjson.loads(line) for line in lines]


def choose_keywords(articles, count=1000, ceiling=0.02):
    """The most widespread words among those in at most 2% of the articles.

    A word is a run of katakana, kanji or Latin letters, so the choice owes nothing to Sakuin.
    """
    spread = Counter()
    for article in articles:
        spread.update(set(WORD.findall(f"{article['title']}\n{article['body']}".lower())))
    words = [word for word, seen in spread.items() if seen <= ceiling * len(articles)]
    return sorted(words, key=lambda word: (-spread[word], word))[:count]


def article_id(number, seed=0):
    return f"recombined-{seed}-{number}"


def recombine(articles, count, seed=0, start=0):
    """Yield `count` recombined articles, numbered from `start`, as long on average as real ones.

    Each keeps half of one article's sentences, and has the others replaced from two more. They
    thus have a subject and are no near-duplicates. Dates rise by 30 seconds an article.
    """
    rng = random.Random(seed + start)
    sentences = [
        [part for part in SENTENCE_END.split(article["body"]) if part.strip()] or [""]
        for article in articles
    ]
    for number in range(start, start + count):
        main, *others = rng.sample(range(len(articles)), 3)
        spare = sentences[others[0]] + sentences[others[1]]
        body = [part if rng.random() < 0.5 else rng.choice(spare) for part in sentences[main]]
        head, tail = articles[main]["title"], articles[others[0]]["title"]
        yield {
            "id": article_id(number, seed),
            "title": head[: len(head) // 2] + tail[len(tail) // 2 :],
            "body": "".join(body),
            "source": "recombined",
            "url": f"https://example.com/{seed}/{number}",
            "published_at": (EPOCH + timedelta(seconds=30 * number)).isoformat(),
        }


def synthetic_clicks(ids, count, keywords=(), seed=0):
    """Yield `count` synthetic clicks, 20 a reader, skewed towards the first ids.

    If `keywords` are given, one click in ten is made on a keyword's page.
    """
    rng = random.Random(seed)
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
    for number in range(count):
        click = {
            "user_id": f"reader-{rng.randrange(count // 20 + 1)}",
            "item_id": ids[int(len(ids) * rng.random() ** 2)],
            "ts": (start + timedelta(seconds=86_400 * number // count)).isoformat(),
        }
        if keywords and number % 10 == 0:
            click |= {"keyword": rng.choice(keywords), "position": rng.randint(1, 20)}
        yield click


def write_lines(path, records):
    with path.open("wb") as out:
        out.writelines(orjson.dumps(record) + b"\n" for record in records)
    return path


def write_keywords(path, keywords):
    path.write_text("".join(f"{keyword}\n" for keyword in keywords), encoding="utf-8")
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_set")
    parser.add_argument("--articles", type=int, help="recombine this many (default: the real ones)")
    parser.add_argument("--keywords", type=int, default=1000)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    real = load(args.data_set)
    args.out.mkdir(parents=True, exist_ok=True)
    articles = recombine(real, args.articles) if args.articles else real
    write_lines(args.out / "articles.jsonl", articles)
    write_keywords(args.out / "keywords.txt", choose_keywords(real, args.keywords))


if __name__ == "__main__":
    main()
