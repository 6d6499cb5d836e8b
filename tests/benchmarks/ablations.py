"""What each part of the method adds, on a split of a task's training files.

    python -m tests.benchmarks.ablations FOLDER [--seeds N] [--abstracts]

FOLDER holds train.jsonl, keywords.txt and perhaps clicks.jsonl. No gold is read.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.linear_model import Ridge

from sakuin.ranking import DEFAULT_MIN_SCORE
from sakuin.ranking.signals import MEANS
from sakuin.training import TrainConfig
from sakuin.training.corpus import read_corpus
from sakuin.training.examples import join
from sakuin.training.pipeline import finish, lay_groundwork
from tests.benchmarks.dev_tasks import abstracts_task, dev_task


def rerankers(usual):
    """Changes to the configuration, by name. `usual` are the default features."""

    def features(plus=(), minus=()):
        return {"features": (*(name for name in usual if name not in minus), *plus)}

    def toggled(name):
        if name in usual:
            return {f"no {name}": features(minus=[name])}
        return {f"+ {name}": features(plus=[name])}

    mutual = [f"mutual_{mean}" for mean in MEANS]
    return {
        "default": {},
        "nDCG loss": {"loss": "rank:ndcg"},
        "pairwise loss": {"loss": "rank:pairwise"},
        "all negatives": {"negative_share": 1},
        "Boltzmann, T = ∞": {"temperature": np.inf},
        **toggled("roots"),
        **toggled("region"),
        **toggled("prominence"),
        **toggled("length"),
        **toggled("appeal"),
        **toggled("tversky"),
        "+ SCDV products": features(plus=["scdv", *(f"scdv_{band}" for band in range(8))]),
        "no mutual score": features(minus=mutual),
        **{name: features(plus=[name], minus=mutual) for name in mutual},
    }


class Blend:
    """Stands in for the reranker: a ridge fit of the same features, or of some of them."""

    def __init__(self, groundwork, features):
        self.features = features
        rows = join([fold.keyword_examples(features) for fold in groundwork.folds])
        self.fit = Ridge().fit(rows.features, rows.labels)

    def predict(self, features, sizes):
        return 1 / (1 + np.exp(2 - 4 * self.fit.predict(features)))


def scores_of(model, task):
    scores = np.full(task.relevant.shape, -np.inf)
    keywords = model.keyword_set(task.keywords)
    for start in range(0, len(task.cold), 512):
        matches = model.match(model.encode(task.cold[start : start + 512]), keywords)
        scores[start + matches.article, matches.keyword] = matches.score
    return scores


def variants(task, seed):
    config = TrainConfig(seed=seed)

    def ground(clicks=task.clicks, **changes):
        corpus = read_corpus(task.train, task.keywords, clicks, config)
        return lay_groundwork(corpus, replace(config, **changes), lambda step: None)

    groundwork = ground()
    model = finish(groundwork, config)
    usual = model.reranker.features
    for name, changes in rerankers(usual).items():
        yield name, finish(groundwork, replace(config, **changes))
    with mock.patch("sakuin.ranking.reranker._TREES", 0):
        yield "no trees: logistic blend", finish(groundwork, config)
    yield "no trees: ridge blend", replace(model, reranker=Blend(groundwork, usual))
    for feature in ("profile", "cosine", "scdv"):
        yield f"{feature} alone", replace(model, reranker=Blend(groundwork, (feature,)))
    with mock.patch("sakuin.embedding.projection._SCDV_ENERGY", 0):
        yield "no SCDV in the projection", finish(ground(), config)
    with mock.patch("sakuin.embedding.projection._FRAGMENTS_WEIGHT", 0):
        yield "no fragments", finish(ground(), config)
    if task.clicks:
        with mock.patch("sakuin.ranking.naming._KIN_WEIGHT", 0):
            yield "no kin", finish(ground(), config)
        yield "random walks for ALS", finish(ground(reader_space="walks"), config)
        yield "no clicks", finish(ground(clicks=()), config)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--abstracts", action="store_true", help="judge by hidden sentences")
    args = parser.parse_args()
    task = (abstracts_task if args.abstracts else dev_task)(args.folder)
    results = defaultdict(list)
    for seed in range(args.seeds):
        for name, model in variants(task, seed):
            scores = scores_of(model, task)
            listed = (scores >= DEFAULT_MIN_SCORE) & ~task.unjudged
            page = task.relevant[listed].mean(), listed.sum(axis=0).mean()
            results[name].append((task.ndcg(scores), task.ndcg(scores, unnamed=True), *page))
    print(f"{'':28} nDCG@20 unnamed precision length")
    for name, runs in results.items():
        print("{:28} {:7.3f} {:7.3f} {:9.2f} {:6.1f}".format(name, *np.mean(runs, axis=0)))
