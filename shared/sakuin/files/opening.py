"""From a path to bytes, and from bytes to lines."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import chardet

from sakuin import limits
from sakuin.errors import DataError

_HEAD_BYTES = 1 << 20
# Fewer candidates make detection right even for a file of a few words.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp932", "euc_jis_2004", "cp1252")
# Only the head was seen to be ASCII. Windows-1252 is a candidate so that Western text is not
# taken for Shift_JIS, but nearly any bytes pass for it: it is used only when the user names it.
_READ_AS_UTF_8 = ("ascii", "cp1252")

# Stands for bytes that do not decode, so that only their record is refused. No decoder yields it.
UNDECODABLE = "\udfff"
_MARK = "sakuin.mark"
codecs.register_error(_MARK, lambda error: (UNDECODABLE, error.end))

Line = tuple[int, str | DataError]  # its number, and its text or why it is refused


@dataclass(frozen=True)
class Opened:
    """An input, unpacked if it was gzipped. `head` is its beginning, still unread in `stream`."""

    suffix: str
    head: bytes
    stream: io.BufferedReader
    size: int | None
    _file: Any

    def position(self) -> int:
        return int(self._file.tell()) if self.size and not self._file.closed else 0


def input_name(path: Path | str) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def open_input(path: Path) -> Iterator[Opened]:
    """Open a file, or standard input for `-`. Failures while reading become DataErrors."""
    piped = str(path) == "-"
    if piped and (sys.stdin is None or sys.stdin.buffer.closed):
        raise DataError("it can be read only once. Give the other inputs as files.")
    try:
        with ExitStack() as stack:
            file: Any = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
            # A reader over a reader fills its buffer even from a pipe, so peek() sees a full head.
            stream = stack.enter_context(io.BufferedReader(file, _HEAD_BYTES))
            if stream.peek().startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), _HEAD_BYTES)
            size = path.stat().st_size if not piped and path.is_file() else None
            suffix = Path(path.name.lower().removesuffix(".gz")).suffix
            yield Opened(suffix, stream.peek(), stream, size, file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip file is damaged ({error}). Copy it again.") from None
    except UnicodeError as error:
        raise DataError(f"it cannot be decoded ({error}). Check --encoding.") from None
    except OSError as error:
        raise DataError(f"it cannot be read ({error.strerror}). Check the path.") from None


def as_text(opened: Opened, encoding: str | None, likeliest: str = "utf-8") -> TextIO:
    """The input as text in which every line ends in \\n.

    `likeliest` is chardet's answer when it recognises no encoding.
    """
    return io.TextIOWrapper(opened.stream, encoding or _encoding_of(opened.head, likeliest), _MARK)


def _encoding_of(head: bytes, likeliest: str) -> str:
    found = chardet.detect(
        head,
        max_bytes=_HEAD_BYTES - 1,  # tells it that the last character may be cut
        include_encodings=_ENCODINGS,
        no_match_encoding=likeliest,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise DataError(
            "it does not look like text. Save it as JSON Lines, CSV or xlsx, "
            "or name its encoding with --encoding."
        )
    return "utf-8" if found in _READ_AS_UTF_8 else found


def numbered_lines(text: TextIO) -> Iterator[Line]:
    """Each line and its number. One that is over the limit is skipped, never held in memory."""
    number = 0
    while line := text.readline(limits.RECORD_CHARACTERS + 1):
        number += 1
        if len(line) <= limits.RECORD_CHARACTERS or line.endswith("\n"):
            yield number, line.lstrip("\ufeff") or "\n"  # files joined by `cat` have a BOM each
        else:
            yield number, too_long()
            while line and not line.endswith("\n"):
                line = text.readline(_HEAD_BYTES)


def too_long() -> DataError:
    return DataError(f"the record is over the limit of {limits.RECORD_CHARACTERS:,} characters")


def undecodable(encoding: str) -> DataError:
    return DataError(
        f"holds bytes that are not {encoding}. Mend them, or name the file's encoding with "
        "--encoding (cp932 for Shift_JIS, cp1252 for Western Excel)"
    )
