"""Which articles the methods learn from, and which they meet cold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from sakuin.errors import DataError
from sakuin.events import Article, Click
from sakuin.index.versions import in_order, winners

LEAST_ARTICLES = 150
LEAST_HELD_OUT = 30
MOST_HELD_OUT = 5_000


@dataclass(frozen=True)
class Split:
    training: list[Article]
    held_out: list[Article]
    """In random order, so that a tie between scores favours no article."""
    boundary: datetime | None
    """When the first held-out article was published. None for a split at random."""
    training_clicks: list[Click]
    clicks: list[Click]
    """On articles of either part. These are for judging alone."""
    notes: list[str]


def split(
    records: Iterable[Article], clicks: Iterable[Click], share: float, most_training: int, seed: int
) -> Split:
    """Hold out the newest `share` of the articles, or a random one if dates cannot tell."""
    live = (version.article for version in winners(in_order(records)).values())
    articles = sorted((each for each in live if not each.deleted), key=lambda each: each.id)
    if len(articles) < LEAST_ARTICLES:
        raise DataError(
            f"Evaluation needs at least {LEAST_ARTICLES} articles, and got {len(articles)}. "
            "A few thousand give figures precise enough to act on."
        )
    articles = sample(articles, len(articles), seed)
    count = max(round(share * len(articles)), LEAST_HELD_OUT)
    boundary, notes = _boundary(articles, count)
    training, held_out = articles[count:], articles[:count]
    if boundary:
        training = [one for one in articles if not _is_from(one.published_at, boundary)]
        held_out = [one for one in articles if _is_from(one.published_at, boundary)]
    for part, name, most in (
        (training, "training", most_training),
        (held_out, "held-out", MOST_HELD_OUT),
    ):
        if len(part) > most:
            notes.append(f"Of {len(part):,} {name} articles, a random {most:,} were used.")
            del part[most:]

    trained, held = ({one.id for one in part} for part in (training, held_out))
    known = [each for each in clicks if each.item_id in trained or each.item_id in held]
    on_training = [each for each in known if each.item_id in trained]
    earlier = [each for each in on_training if not (boundary and _is_from(each.ts, boundary))]
    if 2 * len(earlier) < len(on_training):
        earlier = on_training
        notes.append(
            "Most clicks on training articles were made after the split, so training saw those "
            "too. It saw no click on a held-out article."
        )
    return Split(training, held_out, boundary, earlier, known, notes)


def sample[T](things: Sequence[T], most: int, seed: int) -> list[T]:
    """Up to `most` of them, in random order."""
    order = np.random.default_rng(seed).permutation(len(things))
    return [things[i] for i in order[:most].tolist()]


def _boundary(articles: Sequence[Article], count: int) -> tuple[datetime | None, list[str]]:
    dates = sorted((one.published_at for one in articles if one.published_at), reverse=True)
    undated = len(articles) - len(dates)
    if not dates:
        return None, []
    if undated > len(dates) or len(dates) <= count:
        return None, [f"The split is at random, because {undated:,} articles have no date."]
    # Articles of one moment stay together, on whichever side leaves the share nearer its aim.
    moment = dates[count - 1]
    sizes = dates.index(moment), dates.index(moment) + dates.count(moment)
    least, most = max(count / 2, LEAST_HELD_OUT), min(2 * count, 0.6 * len(articles))
    if not (fitting := [size for size in sizes if least <= size <= most]):
        return None, ["The split is at random, because too many articles share one date."]
    notes = [f"{undated:,} articles have no date, and went to training."] if undated else []
    return dates[min(fitting, key=lambda size: abs(size - count)) - 1], notes


def _is_from(time: datetime | None, boundary: datetime) -> bool:
    return time is not None and time >= boundary
