import time

import pytest
from aiokafka import TopicPartition

from sakuin.errors import ConfigError
from sakuin_stream.worker.lanes import store
from sakuin_stream.worker.lanes.store import Store
from sakuin_stream.worker.state_folder import drop_other_generations, hold_state_folder

PARTITION = TopicPartition("topic", 0)


@pytest.fixture
def folder(tmp_path):
    """A store that has committed offset 5 with one row, and was closed with more in hand."""
    store = Store(tmp_path / "lane", "run")
    store.db.execute("CREATE TABLE notes (text)")
    for offset in 5, 9:
        store.db.execute("INSERT INTO notes VALUES (?)", ["x" * 50_000])
        store.read[PARTITION] = offset
        if offset == 5:
            store.note_offsets()
            store.commit()
    store.close()
    return store.folder


def test_contents_and_offsets_commit_together(folder):
    store = Store(folder, "run")
    assert store.read == {PARTITION: 5}
    assert store.db.execute("SELECT count(*) FROM notes").fetchone() == (1,)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-20_000] + b"\xaa" * 20_000,
    ],
    ids=["replaced", "cut", "overwritten"],
)
@pytest.mark.parametrize("killed", [False, True])
def test_a_damaged_database_starts_afresh(folder, damage, killed):
    if killed:
        (folder / "state.sha256").unlink()
    path = folder / "state.sqlite"
    path.write_bytes(damage(path.read_bytes()))
    assert Store(folder, "run").read == {}


def test_one_changed_letter_is_noticed_after_a_clean_stop(folder):
    path = folder / "state.sqlite"
    path.write_bytes(path.read_bytes().replace(b"xxx", b"xyx", 1))
    assert Store(folder, "run").read == {}


def test_state_of_other_topics_starts_afresh(folder):
    assert Store(folder, "another run").read == {}


def test_state_older_than_the_tombstones_starts_afresh(folder, monkeypatch):
    later = time.time() + store.MAX_AGE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert Store(folder, "run").read == {}


def test_a_folder_serves_one_worker(tmp_path):
    with hold_state_folder(tmp_path), pytest.raises(ConfigError, match="Another worker"):
        hold_state_folder(tmp_path).__enter__()


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "format").write_text("sakuin state 2\n")
    with pytest.raises(ConfigError, match=r"format 2.*Upgrade"), hold_state_folder(tmp_path):
        pass


def test_only_folders_of_retired_generations_are_dropped(tmp_path):
    names = {"generation-0123456789", "generation-abcdefabcd", "generation-notes"}
    for name in names:
        (tmp_path / name).mkdir()
    drop_other_generations(tmp_path, {"abcdefabcd"})
    assert {path.name for path in tmp_path.iterdir()} == names - {"generation-0123456789"}
