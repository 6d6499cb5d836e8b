"""The model folder: a manifest of checksums beside files of plain data. Nothing is pickled."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from sakuin.errors import ConfigError, ModelError
from sakuin.model.parts import read_parts, write_parts
from sakuin.model.upgrade import read_format_1
from sakuin.text.analyzer import BOILERPLATE_FILE

FORMAT = 2
MANIFEST = "manifest.json"
_KIND = "sakuin-model"
_ID_LENGTH = 16


def content_id(model: Any) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        write_parts(model, Path(scratch))
        return _id_of(_checksums(Path(scratch)))


def check_destination(folder: Path) -> None:
    """Refuse a place where saving would destroy anything but an earlier model."""
    above = next((path for path in folder.resolve().parents if path.exists()), folder)
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise ConfigError(f"{folder} cannot be written, as {above} is no folder open to writing.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ConfigError(f"{folder} is a file. Name a folder for the model.")
    try:
        ours = {MANIFEST, *_manifest(folder)["files"]}
    except ModelError:
        ours = set()
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not path.is_dir() and name not in ours and path.name != ".DS_Store":
            raise ConfigError(
                f"{folder} holds {name}, which is no part of a model and would be lost. "
                "Name a new or empty folder."
            )


def save(model: Any, folder: Path) -> None:
    check_destination(folder)
    try:
        with _replacing(folder.resolve()) as draft:
            write_parts(model, draft)
            files = _checksums(draft)
            manifest = {"kind": _KIND, "format": FORMAT, "id": _id_of(files), "files": files}
            (draft / MANIFEST).write_bytes(orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    except OSError as error:
        raise ConfigError(f"{folder} cannot be written: {error.strerror}.") from None
    vars(model)["id"] = manifest["id"]


def load[T](kind: type[T], folder: Path) -> tuple[T, str]:
    """The model and its id."""
    manifest = _manifest(folder)
    if not 1 <= manifest["format"] <= FORMAT:
        raise ModelError(
            f"{folder} has model format {manifest['format']}, and this release reads 1 to "
            f"{FORMAT}. Upgrade Sakuin, or train again."
        )
    if manifest.get("id") != _id_of(manifest["files"]):
        raise ModelError(f"{folder / MANIFEST} is damaged. Copy the model again, or train again.")
    for name, checksum in manifest["files"].items():
        path = folder / name
        if not path.is_file() or _checksum(path) != checksum:
            remedy = "Copy the model again, or train again."
            if path.name == BOILERPLATE_FILE:
                remedy = "To use an edited list, train again with --boilerplate FILE."
            fault = "has changed since training" if path.is_file() else "is missing"
            raise ModelError(f"{path} {fault}. {remedy}")
    if manifest["format"] == 1:
        return read_format_1(kind, folder), manifest["id"]
    return read_parts(kind, folder, {}), manifest["id"]


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
    except OSError as error:
        raise ModelError(
            f"{folder} is not a model folder ({MANIFEST}: {error.strerror}). "
            "Make one with `sakuin train`."
        ) from None
    except orjson.JSONDecodeError:
        manifest = None
    match manifest:
        case {"kind": kind, "format": int(), "files": dict()} if kind == _KIND:
            return dict(manifest)
    raise ModelError(f"{folder / MANIFEST} is damaged, or is not a Sakuin model's.")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".sakuin-", dir=folder.parent))
    draft, earlier = scratch / "new", scratch / "old"
    try:
        draft.mkdir()
        yield draft
        if folder.exists():
            folder.rename(earlier)
        draft.rename(folder)
    finally:
        if earlier.exists() and not folder.exists():
            earlier.rename(folder)
        shutil.rmtree(scratch)


def _checksums(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _checksum(path) for path in files}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _id_of(checksums: dict[str, str]) -> str:
    listed = orjson.dumps(checksums, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(listed).hexdigest()[:_ID_LENGTH]
