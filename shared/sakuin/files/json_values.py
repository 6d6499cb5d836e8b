"""Cuts a JSON array, or a run of indented objects, into records without holding it whole."""

import re
from collections.abc import Iterator
from typing import TextIO

from sakuin import limits
from sakuin.errors import DataError
from sakuin.files.opening import too_long

_CHUNK = 1 << 16
# A string (which a line end also closes, so that a lost quote spoils one record only),
# a bracket, or a bare value.
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.?)*+"?|[\[\]{}]|[^\s,"\[\]{}\ufeff]++')


def json_values(text: TextIO) -> Iterator[tuple[int, str | DataError]]:
    """The text of each record, and the line that it starts on. The text is not checked."""
    buffer, line, in_array = "", 1, False
    while True:
        # Doubling keeps the rescanning of a long record linear.
        more = text.read(max(_CHUNK, len(buffer)))
        buffer += more
        counted = start = depth = 0
        for token in _TOKEN.finditer(buffer):
            first = buffer[token.start()]
            if depth == 0:
                start = token.start()
                line += buffer.count("\n", counted, start)
                counted = start
            if more and token.end() == len(buffer):
                break  # it may go on in the next chunk
            if depth == 0 and first == ("]" if in_array else "["):
                in_array = not in_array
            else:
                depth = max(0, depth + (first in "[{") - (first in "]}"))
                if depth == 0:
                    yield line, buffer[start : token.end()]
            if depth == 0:
                start = token.end()
        line += buffer.count("\n", counted, start)
        buffer = buffer[start:]
        if len(buffer) > limits.RECORD_CHARACTERS:
            raise DataError(f"line {line}: {too_long()}, or a bracket is not closed.")
        if not more:
            break
    if depth or in_array:
        raise DataError(
            f"line {line}: the JSON is never closed. The file may be cut short, or lack a bracket."
        )
