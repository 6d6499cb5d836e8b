"""Reading a model of an earlier format. Its folder stays as it is, and so does its id."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sakuin.embedding.fragments import Fragments
from sakuin.embedding.projection import DIMENSIONS
from sakuin.model.parts import read_parts


def read_format_1(kind: type[Any], folder: Path) -> Any:
    """It knows no fragments of titles, and gives every article an appeal of 0."""
    lacking = {
        folder / "fragments": Fragments(np.empty(0, np.int64), np.empty(0, np.float32)),
        folder / "projection/from_fragments": np.empty((0, DIMENSIONS), np.float32),
    }
    model = read_parts(kind, folder, lacking)
    widened = {
        name: np.pad(getattr(model.projection, name), ((0, 0), (0, 1)))
        for name in ("from_terms", "from_fragments", "from_scdv")
    }
    return replace(model, projection=replace(model.projection, **widened))
