"""Reading the files that people bring, and writing files that are never half there."""

from sakuin.files.atomic import atomic_write
from sakuin.files.read import (
    Source,
    read_articles,
    read_clicks,
    read_edits,
    read_keywords,
    read_records,
)
from sakuin.files.report import Refusal, Report

__all__ = [
    "Refusal",
    "Report",
    "Source",
    "atomic_write",
    "read_articles",
    "read_clicks",
    "read_edits",
    "read_keywords",
    "read_records",
]
