"""Related articles against TF-IDF cosine, judged by the readers of held-out articles.

    python -m tests.benchmarks.related FOLDER [--model CACHE] [--seed N]

FOLDER holds train.jsonl, keywords.txt and clicks.jsonl. This is the related-articles measure of
`sakuin evaluate` alone, on more queries.
"""

import argparse
from pathlib import Path

import sakuin
from sakuin.evaluation.collection import read_collection
from sakuin.evaluation.judges import by_shared_readers, reads_of
from sakuin.evaluation.methods import Sakuin, TfIdf, keyword_terms
from sakuin.evaluation.split import split
from sakuin.evaluation.statistics import mean, ndcg, ratio
from sakuin.files import read_articles, read_clicks


class RelatedTask:
    def __init__(self, folder, seed=0, queries=1500):
        self.folder, self.seed, self.queries = folder, seed, queries
        articles = read_articles(folder / "train.jsonl")
        self.split = split(articles, read_clicks(folder / "clicks.jsonl"), 0.2, 20_000, seed)

    def train(self, config=None):
        part, keywords = self.split, self.folder / "keywords.txt"
        config = config or sakuin.TrainConfig(seed=self.seed)
        return sakuin.train(part.training, keywords, part.training_clicks, config=config)

    def judged(self, model):
        """The held-out texts, the rows that are queries, and queries × texts gains."""
        training = read_collection(model, self.split.training)
        texts = read_collection(model, self.split.held_out).without_copies(training)
        _, later = reads_of(self.split.clicks, training, texts)
        judgements = by_shared_readers(later, self.seed, self.queries)
        return texts, judgements.queries[judgements.telling], judgements.gains[judgements.telling]

    def report(self, model):
        texts, queries, gains = self.judged(model)
        methods = Sakuin(model), TfIdf(keyword_terms(model), model.scdv.idf, texts)
        ours, theirs = (ndcg(method.related(texts, queries), gains) for method in methods)
        print(f"{len(queries):,} queries among {len(texts):,} held-out articles, nDCG@20")
        print("Sakuin", mean(ours))
        print("TF-IDF", mean(theirs))
        print("gain  ", ratio(ours - theirs, theirs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, help="keep the split's model here, and reuse it")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    task = RelatedTask(args.folder, args.seed)
    if args.model and args.model.exists():
        task.report(sakuin.Model.load(args.model))
    else:
        model = task.train()
        if args.model:
            model.save(args.model)
        task.report(model)
