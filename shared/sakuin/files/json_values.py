"""Cuts a JSON array, or a run of indented objects, into records without holding it whole."""

import re
from collections.abc import Iterator
from typing import TextIO

from sakuin import limits
from sakuin.errors import DataError
from sakuin.files.opening import Line, too_long

_CHUNK = 1 << 16
REMARK = r"(?://|```).*+"  # a comment, or the fence of a block copied from Markdown
# A string is also closed by a line end, so that a lost quote spoils one record only.
_STRING = r'"(?:[^"\\\n]++|\\.?)*+"?'
_BARE_VALUE = r'[^\s,"\[\]{}\ufeff]++'
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]|(?P<remark>{REMARK})|{_BARE_VALUE}")


def json_values(text: TextIO) -> Iterator[Line]:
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
            elif not token.lastgroup:
                depth = max(0, depth + (first in "[{") - (first in "]}"))
                if depth == 0:
                    yield line, buffer[start : token.end()]
            if depth == 0:
                start = token.end()
        line += buffer.count("\n", counted, start)
        buffer = buffer[start:]
        if len(buffer) > limits.RECORD_CHARACTERS:
            raise DataError(f"at line {line}, {too_long()}, or a bracket is not closed.")
        if not more:
            break
    if depth or in_array:
        raise DataError(
            f"the JSON at line {line} is never closed. The file is cut short, or lacks a bracket."
        )
