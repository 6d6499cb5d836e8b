"""Records as the bytes of a topic or of a line of output."""

import logging
from datetime import datetime

import orjson

from sakuin.errors import DataError
from sakuin.events.options import DEFAULT_OPTIONS, ReadOptions
from sakuin.events.parse import ZONE_WARNING, Input, parser_for
from sakuin.events.records import LISTING_SCHEMA, Article, Click, Edit, Item, Keyword, Listing

_log = logging.getLogger("sakuin")

# Legal in JSON, but many line readers would cut the record at these.
_LINE_BREAKS = [(c.encode(), rb"\u%04x" % ord(c)) for c in "\x85\u2028\u2029"]


def to_json(record: object) -> bytes:
    """A record as one line of JSON, without the line end. Equal records give equal bytes."""
    encoded = orjson.dumps(record, option=orjson.OPT_UTC_Z)
    for character, escaped in _LINE_BREAKS:
        if character[0] in encoded:  # finding one byte is far quicker
            encoded = encoded.replace(character, escaped)
    return encoded


def message_key(record: Input) -> bytes:
    """The key to send a record under, so that compaction keeps its last version."""
    if isinstance(record, Edit):
        return to_json([record.keyword, record.id])
    if isinstance(record, Keyword):
        return record.keyword.encode()
    return (record.id if isinstance(record, Article) else record.user_id).encode()


def parse_message[R: Input](
    record: type[R], key: bytes | None, value: bytes | None, options: ReadOptions = DEFAULT_OPTIONS
) -> R:
    """Read a topic's message as a `record`. A null value removes what its key names."""
    parser = parser_for(record, options)
    if value is None:
        return parser.from_object(_removal(record, key))
    if not value:
        raise DataError("the value is empty. To delete, send a null value (kcat -Z)")
    has_warned = parser.assumed_zone
    try:
        return parser.from_json(value)
    finally:
        if parser.assumed_zone and not has_warned:  # a topic has no end at which to say it
            _log.warning("%s: %s", parser.kind, ZONE_WARNING)


def parse_listing(value: bytes | str) -> Listing:
    """Read back what `to_json` wrote for a listing."""
    try:
        row = orjson.loads(value)
        if row["schema"] > LISTING_SCHEMA:
            raise DataError(
                f"the listing has schema {row['schema']}, and this release reads up to "
                f"{LISTING_SCHEMA}. Upgrade Sakuin"
            )
        for item in row["items"]:
            published = item["published_at"]
            item["published_at"] = published and datetime.fromisoformat(published)
        items = tuple(Item(**item) for item in row["items"])
        return Listing(keyword=row["keyword"], model=row["model"], items=items)
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"not a listing ({type(error).__name__}: {error})") from None


def _removal(record: type, key: bytes | None) -> dict[str, object]:
    if record is Click or not key:
        raise DataError("a null value deletes the article, keyword or edit that its key names")
    try:
        if record is Edit:
            match orjson.loads(key):
                case [keyword, article]:
                    return {"keyword": keyword, "id": article, "action": "clear"}
            raise ValueError
        return {"id" if record is Article else "keyword": key.decode(), "deleted": True}
    except ValueError:
        expected = '["keyword", "id"]' if record is Edit else "UTF-8 text"
        raise DataError(f"the key of a null value must be {expected}") from None
