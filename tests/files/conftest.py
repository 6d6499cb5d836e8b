from typing import NamedTuple

import pytest

from sakuin.events import ReadOptions
from sakuin.files import Report, read_records


class Outcome(NamedTuple):
    records: list
    refused: dict
    """The cause, by line."""
    report: Report


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes as a file, and read it."""
    folder = tmp_path_factory.mktemp("files")

    def read(record, content, name="input", **options):
        path, refusals = folder / name, []
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        report = Report(refusals.append)
        records = list(read_records(record, path, ReadOptions(**options), report))
        return Outcome(records, {int(r.place.split()[-1]): r.cause for r in refusals}, report)

    return read
