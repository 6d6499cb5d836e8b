"""What the reranker knows of a candidate."""

import numpy as np

from sakuin.arrays import Floats, paired_cosines
from sakuin.embedding.projection import Embedded
from sakuin.ranking.candidates import Pairs, Standing
from sakuin.ranking.profiles import Profiles

FEATURES = {
    "profile": 1,
    "profile_for_keyword": 1,
    "cosine": 1,
    "scdv": 1,
    "mutual": 1,
    "in_title": 1,
    "in_body": 1,
    "earliness": 1,
    "length": 0,
    "support": 0,
}
"""Each name, with 1 where more of it must never lower the score."""


def pair_features(pairs: Pairs, texts: Embedded, standing: Standing, profiles: Profiles) -> Floats:
    """Pairs × `FEATURES`."""
    article, keyword = pairs.article, pairs.keyword
    mentioned = pairs.in_title + pairs.in_body > 0
    columns = (
        pairs.profile,
        pairs.profile / np.maximum(profiles.spread[keyword], np.float32(1e-3)),
        pairs.cosine,
        paired_cosines(texts.scdv[article], profiles.scdv[keyword]),
        pairs.closeness / standing.best[article],
        pairs.in_title,
        pairs.in_body,
        mentioned * 100 / (100 + pairs.first),
        np.diff(texts.counts.indptr)[article],
        profiles.support[keyword],
    )
    return np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")
