"""The API's parameters and bodies. They validate requests, and make the OpenAPI document."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sakuin.events import Edit, Item

Limit = Annotated[int, Field(ge=1, le=100)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]
By = Annotated[
    str | None, Field(max_length=100, description="Who makes the change. The default is `api`.")
]


class Parameters(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Body(Parameters):
    """A misspelt field is refused, since leaving it out would change something else."""

    model_config = ConfigDict(extra="forbid")

    by: By = None


class KeywordsQuery(Parameters):
    q: str = Field("", description="Text in the keyword or one of its synonyms.")
    offset: Offset = 0
    limit: int = Field(50, ge=1, le=1_000)


class SearchQuery(Parameters):
    q: str
    limit: Limit = 20


class RelatedQuery(Parameters):
    limit: Limit = 10


class ExplainQuery(Parameters):
    keyword: str
    id: str


class EditsQuery(Parameters):
    keyword: str | None = None
    id: str | None = None


class ByQuery(Parameters):
    by: By = None


class Definition(Body):
    type: str | None = None
    synonyms: tuple[str, ...] = ()


class NewKeyword(Definition):
    keyword: str


class Amendment(Body):
    type: str | None = Field(None, description="An empty string removes the type.")
    add_synonyms: tuple[str, ...] = ()
    remove_synonyms: tuple[str, ...] = ()


class NewEdit(Body):
    id: str
    action: Literal["pin", "block", "clear"]
    keyword: str | None = Field(None, description="Leave it out for every page.")
    until: str | None = Field(None, description="When it ends, as ISO 8601; UTC if no offset.")


@dataclass(frozen=True)
class RelatedArticles:
    id: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Edits:
    edits: list[Edit]


@dataclass(frozen=True)
class Failure:
    error: str
