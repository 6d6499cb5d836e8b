"""Editors' labels: which articles belong on a keyword's page."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sakuin.errors import DataError
from sakuin.evaluation.judges import Judgements, choose_queries
from sakuin.events import Article, Keyword, ReadOptions, values
from sakuin.events.columns import find_columns, plain_name
from sakuin.events.loading import load_exactly
from sakuin.events.options import DEFAULT_OPTIONS
from sakuin.files import Report
from sakuin.files.formats import cut
from sakuin.files.opening import input_name, open_input
from sakuin.text import keyword_key

_COLUMNS_NEEDED = "Labels need the columns keyword, id and relevant."
_GRADE_COLUMNS = ("relevant", "relevance", "label", "grade", "rating", "action", "判定", "評価")
_GRADES = {text: float(n) for n in range(11) for text in (f"{n}", f"{n}.0")}
_GRADES |= dict.fromkeys(("true", "yes", "y", "pin", "はい", "○", "◯", "〇"), 1.0)
_GRADES |= dict.fromkeys(("false", "no", "n", "block", "いいえ", "×", "✕"), 0.0)


@dataclass(frozen=True, slots=True)
class Label:
    keyword: str
    id: str
    relevant: float = 1.0
    """0 if the article does not belong on the page. Above that, more is better."""


def read_labels(
    path: str | os.PathLike[str],
    options: ReadOptions = DEFAULT_OPTIONS,
    report: Report | None = None,
) -> list[Label]:
    """From JSON or a table with the columns keyword, id and relevant. A bad row is reported."""
    report = report or Report()
    name, labels = input_name(Path(path)), []
    try:
        with open_input(Path(path)) as opened:
            # Like a table of keywords, it is known by a header with a keyword column.
            found = cut(opened, "keywords", ReadOptions(encoding=options.encoding), report)
            for line, piece in found.pieces:
                try:
                    labels.append(_label(piece, options))
                except DataError as error:
                    report.refuse(f"{name}, line {line}", str(error))
    except DataError as error:
        raise DataError(f"{name}: {error} {_COLUMNS_NEEDED}") from None
    report.taken = len(labels)
    if not labels:
        cause = report.first_refusal or f"{name} is empty"
        raise DataError(f"No label could be read. {cause}. {_COLUMNS_NEEDED}")
    return labels


def by_labels(
    labels: Iterable[Label], keywords: Sequence[Keyword], held_out: Sequence[Article], seed: int
) -> tuple[Judgements, int]:
    """The judgements, and how many labels are on a known keyword and a held-out article.

    Editors who marked anything wrong judged only what they marked. If they marked only what is
    right, the rest is taken as wrong.
    """
    labels = list(labels)
    grades = dict(_placed(labels, keywords, held_out))
    queries = choose_queries(np.array([keyword for keyword, _ in grades], np.int64), seed)
    rows = {keyword: row for row, keyword in enumerate(queries.tolist())}
    unmarked = 0 if all(label.relevant for label in labels) else np.nan
    gains = np.full((len(queries), len(held_out)), unmarked, np.float32)
    for (keyword, article), grade in grades.items():
        if keyword in rows:
            gains[rows[keyword], article] = grade
    return Judgements(queries, gains), len(grades)


def _placed(
    labels: Iterable[Label], keywords: Sequence[Keyword], held_out: Sequence[Article]
) -> Iterator[tuple[tuple[int, int], float]]:
    positions = {keyword_key(one.keyword): position for position, one in enumerate(keywords)}
    rows = {one.id: row for row, one in enumerate(held_out)}
    for label in labels:
        if label.id in rows and (key := keyword_key(label.keyword)) in positions:
            yield (positions[key], rows[label.id]), label.relevant


def _label(piece: Any, options: ReadOptions) -> Label:
    if isinstance(piece, DataError):
        raise piece
    is_json = isinstance(piece, str)
    row = load_exactly(piece) if is_json else piece
    if not isinstance(row, dict):
        raise DataError(f"expected an object with named fields, not {values.shown(row)}")
    columns = find_columns("edits", row, options.chosen_columns("articles"))
    by_name = {plain_name(name): name for name in row}
    grade = next((by_name[name] for name in _GRADE_COLUMNS if name in by_name), None)
    if not ("keyword" in columns and "id" in columns and grade):
        raise DataError(f"keyword, id or relevant is missing from {values.shown(list(row))}")
    readers: Mapping[str, tuple[str, Any]] = {
        "keyword": (columns["keyword"], values.keyword),
        "id": (columns["id"], values.identifier if is_json else values.cell_identifier),
        "relevant": (grade, _grade),
    }
    fields = {}
    for field, (column, read) in readers.items():
        try:
            fields[field] = read(row[column])
        except DataError as error:
            raise DataError(f"{field} {error}") from None
    return Label(**fields)


def _grade(value: object) -> float:
    if (grade := _GRADES.get(unicodedata.normalize("NFKC", str(value)).strip().lower())) is None:
        found = "is missing" if values.is_blank(value) else f"{values.shown(value)} is unknown"
        raise DataError(f"{found}. Write yes, no, or a grade from 0 to 10")
    return grade
