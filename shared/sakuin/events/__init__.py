"""The records, and their way from and to JSON."""

from sakuin.events.columns import Kind
from sakuin.events.options import ReadOptions
from sakuin.events.parse import RecordParser, parse_edit, parse_keyword
from sakuin.events.records import (
    LISTING_SCHEMA,
    Article,
    ArticlePhrases,
    ArticleTags,
    Click,
    Edit,
    Item,
    Keyword,
    Listing,
    Phrase,
    Reason,
    Reject,
    Tag,
)
from sakuin.events.times import parse_time
from sakuin.events.wire import message_key, parse_listing, parse_message, to_json

__all__ = [
    "LISTING_SCHEMA",
    "Article",
    "ArticlePhrases",
    "ArticleTags",
    "Click",
    "Edit",
    "Item",
    "Keyword",
    "Kind",
    "Listing",
    "Phrase",
    "ReadOptions",
    "Reason",
    "RecordParser",
    "Reject",
    "Tag",
    "message_key",
    "parse_edit",
    "parse_keyword",
    "parse_listing",
    "parse_message",
    "parse_time",
    "to_json",
]
