"""CSV and TSV as rows of cells."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from sakuin import limits
from sakuin.errors import DataError
from sakuin.files.opening import Line, too_long
from sakuin.files.tables import Row

DELIMITERS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}


def delimited_rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Each row and the line that it starts on.

    A quote that is never closed would swallow the rows after it. So a row that fails to parse
    is refused alone, and reading resumes at its second line.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    fresh = iter(lines)
    again: deque[Line] = deque()
    held: list[Line] = []  # the lines of the row being read
    size = 0
    resumed_until = 0

    def next_line() -> str:
        nonlocal size
        held.append(again.popleft() if again else next(fresh))
        line = held[-1][1]
        if isinstance(line, DataError):
            raise line
        size += len(line)
        if size > limits.RECORD_CHARACTERS:
            raise too_long()
        return line

    reader = csv.reader(
        iter(next_line, None), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    while True:
        held.clear()
        size = 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except (csv.Error, DataError) as error:
            number, line = held[0]
            if isinstance(line, DataError):
                yield number, line
            elif delimiter == "\t":  # many programs write TSV with no quoting at all
                yield number, line.rstrip("\n").split("\t")
            else:
                yield number, _bad_quote(error)
            if number >= resumed_until:  # so no line is read more than three times
                again.extendleft(reversed(held[1:]))
                resumed_until = held[-1][0]
            else:
                yield from ((n, _bad_quote(error)) for n, _ in held[1:])
            reader = csv.reader(iter(next_line, None), reader.dialect)
        else:
            yield held[0][0], cells


def _bad_quote(error: Exception) -> DataError:
    return DataError(f'a quoted cell does not end properly ({error}). Inside quotes, write " as ""')
