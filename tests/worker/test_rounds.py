import asyncio
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

from sakuin.events import Article, Keyword
from sakuin.index.catalog import Catalog
from sakuin.index.scoring import Scorer
from sakuin_stream.worker.engine import Engine
from sakuin_stream.worker.lanes.suspects import Suspects
from sakuin_stream.worker.stages.rounds import Rounds, Share


def scorer_of(model, *more):
    return Scorer(model, Catalog.of([*model.keywords, *more]).keywords, 0.2, tagging=True)


def article_on(model, number):
    return Article(f"a{number}", f"{model.keywords[number].keyword}の最新の話題")


def share(scorer, *articles):
    return Share(scorer, lambda: articles, nullcontext)


def hold_round(*shares):
    """What each share gets, and the size of each batch that was scored."""
    sizes = []

    async def main():
        rounds = Rounds(Engine(), lambda unknown, count: sizes.append(count))
        return await asyncio.gather(*map(rounds.score, shares))

    return asyncio.run(main()), sizes


def test_shards_scored_together_get_what_each_would_alone(model):
    articles = [article_on(model, number) for number in range(3)]
    results, sizes = hold_round(*(share(scorer_of(model), each) for each in articles))
    assert sizes == [3]
    for article, scores in zip(articles, results, strict=True):
        assert scores[article.id].scores
        assert scores[article.id] == scorer_of(model).score_by_id([article])[article.id]


def test_other_keywords_deletes_and_rival_versions_are_left_to_their_shard(model):
    plain, rival, deleted, ahead = (article_on(model, number) for number in range(4))
    (first, _, last), _ = hold_round(
        share(scorer_of(model), plain),
        share(scorer_of(model), rival, replace(rival, title="改"), replace(deleted, deleted=True)),
        share(scorer_of(model, Keyword("Zyxomab")), ahead),
    )
    assert list(first) == [plain.id]
    assert not last


def test_a_failed_round_leaves_each_shard_to_score_its_own_and_marks_them_all(model, tmp_path):
    step = [SimpleNamespace(offset=7, key=None, value=b"7")]
    folders = [tmp_path / "innocent", tmp_path / "guilty"]
    lanes = [Suspects(folder) for folder in folders]
    results, _ = hold_round(
        Share(scorer_of(model), lambda: [article_on(model, 0)], lambda: lanes[0].in_hand(step)),
        Share(scorer_of(model), lambda: 1 / 0, lambda: lanes[1].in_hand(step)),
    )
    assert results == [{}, {}]
    for lane, folder in zip(lanes, folders, strict=True):
        assert not lane.suspected(step)
        lane.close()
        reopened = Suspects(folder)
        assert reopened.suspected(step)
        assert not reopened.convicted(step)
        reopened.close()
