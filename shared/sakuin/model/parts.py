"""A model's parts as files. A dataclass is a folder, with a file or folder for each field."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import orjson
from scipy import sparse

from sakuin.arrays import Sparse
from sakuin.events import Keyword
from sakuin.text import Analyzer

_SPARSE_ARRAYS = ("data", "indices", "indptr", "shape")


def write_parts(value: Any, path: Path) -> None:
    if isinstance(value, Analyzer):
        value.save(path)
    elif isinstance(value, np.ndarray):
        np.save(path.with_suffix(".npy"), value, allow_pickle=False)
    elif sparse.issparse(value):
        path.mkdir()
        for name in _SPARSE_ARRAYS:
            write_parts(np.asarray(getattr(value, name)), path / name)
    elif isinstance(value, bytes):
        path.with_suffix(".ubj").write_bytes(value)
    elif is_dataclass(value):
        path.mkdir(exist_ok=True)
        for field in fields(value):
            write_parts(getattr(value, field.name), path / field.name)
    else:
        path.with_suffix(".json").write_bytes(orjson.dumps(value))


def read_parts[T](kind: type[T], path: Path, lacking: Mapping[Path, Any]) -> T:
    """`lacking` supplies the parts that an earlier format has no files for."""
    hints = get_type_hints(kind)
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: _read(hints[name], path / name, lacking) for name in names})


def _read(kind: Any, path: Path, lacking: Mapping[Path, Any]) -> Any:
    if path in lacking:
        return lacking[path]
    if kind is Analyzer:
        return Analyzer.load(path)
    if kind is Sparse:
        *arrays, shape = (_read(np.ndarray, path / name, {}) for name in _SPARSE_ARRAYS)
        return Sparse(tuple(arrays), shape=tuple(shape.tolist()))
    if kind is bytes:
        return path.with_suffix(".ubj").read_bytes()
    if isinstance(kind, type) and is_dataclass(kind):
        return read_parts(kind, path, lacking)
    if path.with_suffix(".npy").exists():
        return np.load(path.with_suffix(".npy"), allow_pickle=False)
    value = orjson.loads(path.with_suffix(".json").read_bytes())
    if kind == tuple[Keyword, ...]:
        return tuple(Keyword(one["keyword"], one["type"], tuple(one["synonyms"])) for one in value)
    return tuple(value) if isinstance(value, list) else value
