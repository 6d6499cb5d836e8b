"""Reading text: cleaning, segmenting it into terms, and finding keyword mentions.

Only `keyword_key` is loaded with the package, so that commands which need nothing else start fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sakuin.text.folding import keyword_key

if TYPE_CHECKING:
    from sakuin.text.analyzer import Analyzer, train_analyzer
    from sakuin.text.boilerplate import Boilerplate
    from sakuin.text.documents import Documents
    from sakuin.text.markup import visible_text
    from sakuin.text.mentions import MentionFinder, Mentions, Span

__all__ = [
    "Analyzer",
    "Boilerplate",
    "Documents",
    "MentionFinder",
    "Mentions",
    "Span",
    "keyword_key",
    "train_analyzer",
    "visible_text",
]

_MODULES = {
    "Analyzer": "analyzer",
    "train_analyzer": "analyzer",
    "Boilerplate": "boilerplate",
    "Documents": "documents",
    "visible_text": "markup",
    "MentionFinder": "mentions",
    "Mentions": "mentions",
    "Span": "mentions",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
