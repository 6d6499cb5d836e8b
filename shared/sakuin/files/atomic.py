"""Output that appears whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from sakuin.errors import ConfigError


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write a file that replaces `path` only if the block ends without an error.

    `-` is standard output, and a name that ends in `.gz` is compressed.
    """
    target = Path(path)
    if str(target) in ("-", "/dev/stdout"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif target.is_dir():
        raise ConfigError(f"{target} is a folder. Name a file to write.")
    elif target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        with target.open("wb") as device:
            yield device
    elif target.suffix == ".gz":
        with _replacing(target) as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)
    else:
        with _replacing(target) as file:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.with_name(f".sakuin-{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
    except FileExistsError as error:
        raise ConfigError(f"{path} cannot be written: {error.filename} is not a folder.") from None
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}.") from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
