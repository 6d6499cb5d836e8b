"""Hiding keywords from training articles, to learn what gives a subject away without its name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Sparse
from sakuin.text import MentionFinder, Mentions
from sakuin.training.corpus import Corpus

# The chance that each use of a keyword in an article stays. Thinning some makes a low count an
# uncertain sign, so that the reranker weighs the rest of the text too.
_CHANCES = (0, 0, 0.5, 1)
# Readers teach the same thing, and without harm to the text. So few read articles take part.
_SHARE_OF_READ = 0.25


@dataclass(frozen=True)
class Hiding:
    counts: Sparse
    """Articles × terms, less the terms of the hidden keywords."""
    mentions: Mentions
    """Those that are left."""
    hidden: Sparse
    """Articles × keywords."""

    def blank(self, texts: Iterable[str], finder: MentionFinder) -> Iterator[str]:
        """A text for each article, less its hidden keywords."""
        each_hidden = np.split(self.hidden.indices, self.hidden.indptr[1:-1])
        for text, hidden in zip(texts, each_hidden, strict=True):
            for span in finder.spans(text) if len(hidden) else ():
                if span.keyword in hidden:
                    text = text[: span.start].ljust(span.end) + text[span.end :]
            yield text


def hide_keywords(corpus: Corpus, random: np.random.Generator) -> Hiding:
    found = corpus.mentions
    chance = random.choice(_CHANCES, len(found))
    chance[corpus.clues.is_read[found.article] & (random.random(len(found)) > _SHARE_OF_READ)] = 1
    in_title, in_body = random.binomial([found.in_title, found.in_body], chance).astype(np.int32)
    gone = in_title + in_body == 0
    left = (found.article, found.keyword, in_title, in_body, found.first)

    cells = found.article[gone], found.keyword[gone]
    hidden = Sparse((np.ones(gone.sum(), np.float32), cells), corpus.clues.times.shape)
    counts = Sparse(corpus.counts - corpus.counts.multiply(hidden @ corpus.own_terms > 0))
    counts.eliminate_zeros()
    counts.sort_indices()
    return Hiding(counts, Mentions(*(column[~gone] for column in left)), hidden)
