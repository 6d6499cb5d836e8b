"""Hiding keywords from training articles, to learn what gives a subject away without its name."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Sparse
from sakuin.embedding.texts import lead
from sakuin.text import MentionFinder, Mentions
from sakuin.training.corpus import Corpus

# The chance that each use of a keyword in an article stays. Thinning some makes a low count an
# uncertain sign, so that the reranker weighs the rest of the text too.
_CHANCES = (0, 0, 0.5, 1)


@dataclass(frozen=True)
class Hiding:
    counts: Sparse
    """Articles × terms, less the terms of the hidden keywords."""
    mentions: Mentions
    """Those that are left."""
    hidden: Sparse
    """Articles × keywords."""

    def leads(self, corpus: Corpus) -> Iterator[str]:
        """What a sentence encoder would read of each article, less the hidden keywords."""
        finder = MentionFinder(corpus.keywords)
        for row, hidden in enumerate(np.split(self.hidden.indices, self.hidden.indptr[1:-1])):
            text = lead(corpus.documents, row)
            for span in finder.spans(text):
                if span.keyword in hidden:
                    text = text[: span.start].ljust(span.end) + text[span.end :]
            yield text


def hide_keywords(corpus: Corpus, random: np.random.Generator) -> Hiding:
    found = corpus.mentions
    chance = random.choice(_CHANCES, len(found))
    in_title, in_body = random.binomial([found.in_title, found.in_body], chance).astype(np.int32)
    gone = in_title + in_body == 0
    left = (found.article, found.keyword, in_title, in_body, found.first)

    cells = found.article[gone], found.keyword[gone]
    hidden = Sparse((np.ones(gone.sum(), np.float32), cells), corpus.targets.shape)
    counts = Sparse(corpus.counts - corpus.counts.multiply(hidden @ corpus.own_terms > 0))
    counts.eliminate_zeros()
    counts.sort_indices()
    return Hiding(counts, Mentions(*(column[~gone] for column in left)), hidden)
