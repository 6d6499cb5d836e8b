import sqlite3
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin_stream.worker.lanes.suspects import Suspects


def record_at(offset, value=None):
    return SimpleNamespace(offset=offset, key=None, value=value or b"%d" % offset)


def run_until_through(folder, offsets, poisons, size):
    """Start again from the first record after each crash, as a lane with no commit would."""
    records = [record_at(offset) for offset in offsets]

    def process(step):
        if any(record.offset in poisons for record in step):
            raise ValueError
        return [record.offset for record in step]

    for _ in range(5 * len(poisons) + 1):
        suspects, taken, rejected = Suspects(folder), [], []
        try:
            for step in suspects.steps(records, lambda: size):
                if suspects.convicted(step):
                    rejected.append(step[0].offset)
                else:
                    taken += suspects.attempt(process, step)
        except ValueError:
            continue
        finally:
            suspects.close()
        return taken, rejected
    pytest.fail("It never got through")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sets(st.integers(0, 60), min_size=1),
    st.sets(st.integers(0, 60), max_size=5),
    st.integers(1, 20),
)
def test_only_the_records_that_fail_are_convicted(tmp_path_factory, offsets, poisons, size):
    folder = tmp_path_factory.mktemp("suspects")
    taken, rejected = run_until_through(folder, sorted(offsets), poisons, size)
    assert rejected == sorted(offsets & poisons)
    assert taken == sorted(offsets - poisons)


def test_a_full_disk_is_no_records_fault(tmp_path):
    step = [record_at(7)]

    def fail(_):
        raise sqlite3.OperationalError("database or disk is full")

    for _ in range(5):
        suspects = Suspects(tmp_path)
        assert not suspects.convicted(step)
        with pytest.raises(sqlite3.OperationalError):
            suspects.attempt(fail, step)
        suspects.close()


def test_damaged_notes_are_ignored(tmp_path):
    (tmp_path / "failures").write_bytes(b"\x00[[")
    (tmp_path / "in-hand").write_bytes(b"abc")
    assert run_until_through(tmp_path, [1, 2, 3], set(), 2) == ([1, 2, 3], [])


def test_a_repeat_of_a_convicted_record_is_not_tried(tmp_path):
    run_until_through(tmp_path, [1, 2, 3], {2}, 10)
    suspects = Suspects(tmp_path)
    steps = list(suspects.steps([record_at(7), record_at(8, b"2"), record_at(9)], lambda: 10))
    assert [suspects.convicted(step) for step in steps] == [False, True, False]
