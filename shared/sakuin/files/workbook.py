"""An xlsx file as sheets of rows."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events.values import well_formed
from sakuin.files.opening import Opened
from sakuin.files.tables import filled

_MAX_COLUMNS = 500  # a stray cell far to the right would otherwise widen its whole row

Rows = Iterator[tuple[int, list[Any]]]


def sheets(opened: Opened) -> list[tuple[str, Rows]]:
    """The name and the numbered rows of each sheet that a user can see."""
    import openpyxl

    data = io.BytesIO(opened.stream.read(limits.WORKBOOK_BYTES + 1))
    try:
        size = len(data.getbuffer())
        if size <= limits.WORKBOOK_BYTES:
            size = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
        if size > limits.WORKBOOK_BYTES:
            raise DataError(
                f"the workbook unpacks to over the limit of {limits.WORKBOOK_BYTES:,} bytes. "
                "Save the sheet as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used here
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    except DataError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise _unreadable(error) from None
    return [(s.title, _rows(s)) for s in book.worksheets if s.sheet_state == "visible"]


def _rows(sheet: Any) -> Rows:
    """Those that are not empty."""
    from openpyxl.utils.escape import unescape

    def value(cell: object) -> object:  # Excel writes a carriage return as _x000D_
        return (
            well_formed(unescape(cell)) if isinstance(cell, str) else "" if cell is None else cell
        )

    sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    try:
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [value(cell) for cell in row[:_MAX_COLUMNS]]
            if filled(cells):
                yield number, cells
    except Exception as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> DataError:
    return DataError(
        f"not a readable xlsx workbook ({error}). Unpack it if it is a zip archive, "
        "or save it again as xlsx or CSV."
    )
