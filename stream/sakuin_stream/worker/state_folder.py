"""The state folder. All of it is a cache: whatever is missing or damaged is rebuilt from Kafka."""

import fcntl
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from sakuin.errors import ConfigError
from sakuin_stream.worker.coordination.generation import FORMAT


@contextmanager
def hold_state_folder(folder: Path) -> Iterator[None]:
    """Keep other workers out of the folder, and refuse one from a later release."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (folder / "format").open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(
                f"Another worker is using {folder}. Give each worker its own --state."
            ) from None
        file.seek(0)
        found = re.fullmatch(rb"sakuin state (\d+)\n", file.read(100))
        if found and int(found[1]) > FORMAT:
            raise ConfigError(
                f"The state in {folder} has format {int(found[1])}, and this release reads format "
                f"{FORMAT}. Upgrade Sakuin, or give it an empty --state to rebuild."
            )
        file.truncate(0)
        file.write(b"sakuin state %d\n" % FORMAT)
        file.flush()
        yield


def drop_other_generations(folder: Path, kept: Collection[str]) -> None:
    for path in folder.glob("generation-*"):
        if re.fullmatch(r"generation-[0-9a-f]{10}", path.name) and path.name[-10:] not in kept:
            shutil.rmtree(path, ignore_errors=True)


def generation_folder(folder: Path, name: str) -> Path:
    return folder / f"generation-{name}"
