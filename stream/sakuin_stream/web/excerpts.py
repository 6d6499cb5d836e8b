"""What an editor is shown of an article, to judge its place on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sakuin.events import Article, Keyword
from sakuin.model import Model
from sakuin.text import MentionFinder, Span, visible_text

SNIPPET_BEFORE, SNIPPET_LENGTH = 20, 110
MAX_CHARACTERS = 20_000
TERMS_SHOWN = 4

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it is a mention."""


@dataclass(frozen=True)
class Excerpt:
    id: str
    title: Marked
    snippet: Marked
    terms: list[str]
    """What ties the article to a keyword that it does not name."""


def excerpts(model: Model, keyword: Keyword, articles: Iterable[Article]) -> list[Excerpt]:
    finder = MentionFinder([keyword])
    found = []
    for article in articles:
        title = article.title[:MAX_CHARACTERS]
        body = " ".join(visible_text(article.body)[:MAX_CHARACTERS].split())
        in_title, in_body = finder.spans(title), finder.spans(body)
        terms = () if in_title or in_body else model.explain(article, keyword).terms[:TERMS_SHOWN]
        start = max(min((span.start for span in in_body), default=0) - SNIPPET_BEFORE, 0)
        snippet = marked(body, in_body, start, start + SNIPPET_LENGTH)
        found.append(Excerpt(article.id, marked(title, in_title), snippet, [t for t, _ in terms]))
    return found


def marked_body(article: Article, keywords: Sequence[Keyword]) -> Marked:
    body = visible_text(article.body).strip()
    spans = MentionFinder(keywords).spans(body[:MAX_CHARACTERS])
    return marked(body, spans, 0, MAX_CHARACTERS)


def marked(text: str, spans: Iterable[Span], start: int = 0, end: int | None = None) -> Marked:
    """`text[start:end]`, with an ellipsis where it is cut. Of overlapping spans, the first wins."""
    end = len(text) if end is None else min(end, len(text))
    pieces = [("…" if start else "", False)]
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if start <= span.start < end:
            pieces += [(text[start : span.start], False), (text[span.start : span.end], True)]
            start = span.end
    pieces += [(text[start:end], False), ("…" if max(start, end) < len(text) else "", False)]
    return [piece for piece in pieces if piece[0]]
