"""Scores the live articles of all a worker's shards together.

To score one article takes several times as long as to score one more. Alone, a shard would only
get two at once when as many were waiting for each of the others too.
"""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from sakuin.events import Article
from sakuin.index.scoring import Scored, Scorer
from sakuin_stream.worker.engine import Engine


@dataclass(eq=False, slots=True)
class Share:
    """What one shard brings to a round."""

    scorer: Scorer
    read: Callable[[], Sequence[Article]]
    in_hand: Callable[[], contextlib.AbstractContextManager[None]]
    """Marks its records, so that they are suspects if the process dies."""
    scores: Mapping[str, Scored] = field(default_factory=dict)


class Rounds:
    """The first shard to come opens a round, which lasts until a lull in the engine's loop."""

    def __init__(self, engine: Engine, on_scored: Callable[[float, int], None]) -> None:
        """`on_scored` gets a round's share of unknown words, and its number of articles."""
        self._engine, self._on_scored = engine, on_scored
        self._shares: list[Share] = []
        self._over: asyncio.Event | None = None

    async def score(self, share: Share) -> Mapping[str, Scored]:
        """Scores by id. The shard is left to make any that are missing, which may be all."""
        self._shares.append(share)
        try:
            await (self._over.wait() if self._over else self._lead(share.scorer))
        finally:
            self._shares.remove(share)
        return share.scores

    async def _lead(self, scorer: Scorer) -> None:
        self._over = over = asyncio.Event()
        try:
            await self._engine.lull()
            if len(self._shares) > 1:
                with contextlib.suppress(Exception):  # the shard at fault will meet it again
                    await self._engine.run(self._score_together, scorer, brief=True)
        finally:
            self._over = None
            over.set()

    def _score_together(self, scorer: Scorer) -> None:
        shares = [
            share
            for share in self._shares
            if share.scorer.keyword_set is scorer.keyword_set and not share.scores
        ]
        with contextlib.ExitStack() as marks:
            for share in shares:
                marks.enter_context(share.in_hand())
            articles = [article for share in shares for article in share.read()]
            versions = Counter(
                article.id for article in articles
            )  # only its shard knows the winner
            scores = scorer.score_by_id(
                a for a in articles if versions[a.id] == 1 and not a.deleted
            )
        self._on_scored(scorer.unknown_share, len(scores))
        for share in shares:
            share.scores = scores
