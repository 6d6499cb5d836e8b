import gzip

import pytest

from sakuin import ConfigError
from sakuin.files import atomic_write


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:  # noqa: PT012
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()


def test_a_gz_name_is_compressed_in_a_folder_made_for_it(tmp_path):
    path = tmp_path / "new" / "out.jsonl.gz"
    with atomic_write(path) as file:
        file.write(b"text")
    assert gzip.decompress(path.read_bytes()) == b"text"


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="is a folder"), atomic_write(tmp_path):
        pass
