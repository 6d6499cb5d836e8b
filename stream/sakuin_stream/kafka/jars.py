"""Apache Kafka's jars: pinned by checksum, and fetched once into the user's cache."""

import hashlib
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import platformdirs

from sakuin_stream.kafka.errors import KafkaUnavailableError

KAFKA_VERSION = "4.4.0"


def cache_folder() -> Path:
    """Where the jars are kept."""
    root = os.environ.get("SAKUIN_CACHE") or platformdirs.user_cache_dir("sakuin")
    return Path(root).absolute() / f"kafka-{KAFKA_VERSION}"


def missing_jars() -> list[str]:
    """The Maven coordinates of the jars that are not in the cache yet."""
    return [coordinates for coordinates in _pins() if not _path(coordinates).is_file()]


def fetch_jars() -> list[Path]:
    """Return the broker's class path, downloading whatever the cache lacks.

    A jar enters the cache by a rename, after its checksum has been verified, so neither an
    interrupted download nor another process doing the same can leave a broken one there.
    """
    pins = _pins()
    if missing := missing_jars():
        try:
            cache_folder().mkdir(parents=True, exist_ok=True)
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(_download, missing, map(pins.__getitem__, missing)))
        except (OSError, RuntimeError) as error:  # jgo raises RuntimeError for an HTTP refusal
            raise KafkaUnavailableError(
                f"Could not fetch Apache Kafka {KAFKA_VERSION} from Maven Central: {error}\n"
                "Check the network (a proxy goes in HTTPS_PROXY, and its certificate in "
                "REQUESTS_CA_BUNDLE), name a mirror in SAKUIN_MAVEN_MIRROR, or copy "
                f"{cache_folder()} from a machine that has it. "
                "To use a Kafka of your own instead, pass --broker."
            ) from error
    return [_path(coordinates) for coordinates in pins]


def _pins() -> dict[str, str]:
    lines = files(__package__).joinpath("jars.lock").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


def _path(coordinates: str) -> Path:
    _, artifact, version = coordinates.split(":")
    return cache_folder() / f"{artifact}-{version}.jar"


def _download(coordinates: str, checksum: str) -> None:
    from jgo.maven import MavenContext

    group, artifact, version = coordinates.split(":")
    mirror = os.environ.get("SAKUIN_MAVEN_MIRROR")
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        maven = MavenContext(
            repo_cache=Path(scratch),
            remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
            timeout=30,
        )
        jar = maven.project(group, artifact).at_version(version).artifact().resolve()
        if hashlib.sha256(jar.read_bytes()).hexdigest() != checksum:
            raise OSError(f"{jar.name} does not have its pinned checksum")
        jar.replace(_path(coordinates))
