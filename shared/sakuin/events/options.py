"""What a user can say about how their records are written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

from sakuin.errors import ConfigError
from sakuin.events.columns import USUAL_NAMES, Kind


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """How to read records, from files and topics alike.

    fields: our field -> the user's column, as in `{"body": "content.rendered"}`. A field that
        several kinds of record have can name its kind: `clicks.type`.
    timezone: for dates that name none: `Asia/Tokyo` or `+09:00`. UTC if not set.
    date_order: how to read `01/02/2024`, which is otherwise refused.
    encoding: of text files, where detection gets it wrong.
    """

    fields: Mapping[str, str] = field(default_factory=dict)
    timezone: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        _ = self.zone
        for name in self.fields:
            kind, _, bare = name.rpartition(".")
            if not any(bare in known for k, known in USUAL_NAMES.items() if kind in ("", k)):
                choices = dict.fromkeys(f for known in USUAL_NAMES.values() for f in known)
                raise ConfigError(
                    f"--field: there is no field {name!r}. Write FIELD=COLUMN, where FIELD is "
                    f"one of {', '.join(choices)}."
                )
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ConfigError(
                f"--encoding: {self.encoding!r} is unknown. Try utf-8, cp932 or utf-16."
            ) from None

    @cached_property
    def zone(self) -> tzinfo:
        name = self.timezone or "UTC"
        name = {"JST": "+09:00", "UTC": "+00:00"}.get(name.upper(), name)
        try:
            if re.fullmatch(r"[+-]\d\d:?\d\d", name):
                return datetime.strptime(name, "%z").tzinfo or UTC
            return ZoneInfo(name)
        except LookupError, ValueError, OSError:
            raise ConfigError(
                f"--timezone: {name!r} is unknown. Give a name such as Asia/Tokyo, or +09:00."
            ) from None

    def chosen_columns(self, kind: Kind) -> dict[str, str]:
        """The part of `fields` that applies to one kind of record."""
        return {
            name: column
            for name in USUAL_NAMES[kind]
            if (column := self.fields.get(f"{kind}.{name}") or self.fields.get(name))
        }


DEFAULT_OPTIONS = ReadOptions()
