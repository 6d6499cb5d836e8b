"""JSON Schemas, generated from the record classes and the limits.

An input's schema gives its canonical form: the reader also takes other names and spellings.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any

import orjson
from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from sakuin import limits
from sakuin.events import records
from sakuin.events.parse import KINDS

RECORDS: Mapping[str, type] = {
    "article": records.Article,
    "click": records.Click,
    "keyword": records.Keyword,
    "edit": records.Edit,
    "listing": records.Listing,
    "tags": records.ArticleTags,
    "phrases": records.ArticlePhrases,
    "reject": records.Reject,
}

_ID = {"type": ["string", "integer"], "minLength": 1, "maxLength": limits.ID_CHARACTERS}
_NAME = {"minLength": 1, "maxLength": limits.KEYWORD_CHARACTERS}
_TEXT = {"type": ["string", "null"], "maxLength": limits.ARTICLE_CHARACTERS}
_INPUT_RULES: Mapping[str, Mapping[str, Any]] = {
    **dict.fromkeys(("id", "user_id", "item_id"), _ID),
    **dict.fromkeys(("title", "body"), _TEXT),
    **{name: {"maxLength": limits.LABEL_CHARACTERS} for name in ("source", "url", "type", "by")},
    "keyword": _NAME,
    "synonyms": {"items": {"type": "string", **_NAME}, "maxItems": limits.SYNONYMS},
    "position": {"minimum": 0, "exclusiveMaximum": limits.POSITION},
}
_OUTPUT_RULES: Mapping[str, Mapping[str, Any]] = {
    "schema": {"const": records.LISTING_SCHEMA},
    "score": {"minimum": 0, "maximum": 1},
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def json_schema(record: type) -> dict[str, Any]:
    # A plain dataclass takes Pydantic's settings only from a type that holds it.
    adapter: TypeAdapter[Any] = TypeAdapter(
        list[record],  # type: ignore[valid-type]
        config=ConfigDict(use_attribute_docstrings=True),
    )
    definitions = adapter.json_schema(schema_generator=_Generator)["$defs"]
    for name, definition in definitions.items():
        _refine(definition, getattr(records, name))
    own: dict[str, Any] = definitions.pop(record.__name__)
    head = {"$schema": _Generator.schema_dialect, "title": record.__name__}
    return head | own | ({"$defs": definitions} if definitions else {})


def schema_files() -> dict[str, bytes]:
    """Each schema's file name and content."""
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return {
        f"{name}.schema.json": orjson.dumps(json_schema(record), option=layout)
        for name, record in RECORDS.items()
    }


def _refine(definition: dict[str, Any], record: type) -> None:
    """Add what types do not say. Output always has every field, if only as null."""
    is_input = record in KINDS
    definition["description"] = record.__doc__
    definition["required"] = [
        field.name for field in fields(record) if field.default is MISSING or not is_input
    ]
    for name, field in definition["properties"].items():
        if "enum" not in field:
            field |= (_INPUT_RULES if is_input else _OUTPUT_RULES).get(name, {})
