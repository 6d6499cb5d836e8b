"""What the minimum score lets onto Sakuin's pages."""

import numpy as np

from sakuin.arrays import Floats, with_data
from sakuin.evaluation.collection import Collection
from sakuin.evaluation.methods import Scores
from sakuin.evaluation.results import PageQuality, PageSizes
from sakuin.evaluation.statistics import mean, ranked_gains, ratio
from sakuin.index.settings import ListingSettings

_UNJUDGED = -1


def page_quality(scores: Scores, gains: Floats, min_score: float, top: int) -> PageQuality:
    """An article that was not judged takes up a place, but is neither right nor wrong."""
    listed = np.where(scores >= min_score, scores, -np.inf)
    pages = ranked_gains(listed, np.nan_to_num(gains, nan=_UNJUDGED), top)
    right, judged, length, wanted = (
        each.sum(axis=1, dtype=np.float64)
        for each in (pages > 0, pages >= 0, ~np.isnan(pages), gains > 0)
    )
    return PageQuality(min_score, ratio(right, judged), ratio(right, wanted), mean(length))


def page_sizes(held_out: Collection, settings: ListingSettings) -> PageSizes:
    passing = with_data(held_out.scores, held_out.scores.data >= settings.min_score)
    scores = passing.multiply(held_out.scores).tocsc()
    scores.eliminate_zeros()
    named = held_out.mentions.tocsc()
    unnamed = 0
    for keyword in np.flatnonzero(np.diff(scores.indptr)):
        column = slice(*scores.indptr[keyword : keyword + 2])
        page = scores.indices[column][np.argsort(-scores.data[column], kind="stable")]
        naming = named.indices[slice(*named.indptr[keyword : keyword + 2])]
        unnamed += int(np.count_nonzero(~np.isin(page[: settings.top], naming)))
    lengths = np.minimum(np.diff(scores.indptr), settings.top)
    return PageSizes(
        mean_length=round(float(lengths.mean()), 2),
        median_length=float(np.median(lengths)),
        empty=round(float((lengths == 0).mean()), 4),
        unnamed=round(unnamed / int(lengths.sum()), 4) if lengths.any() else None,
    )
