"""What the stream has done so far, as read back from the listings topic."""

from collections.abc import Iterable

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from sakuin.events import Article, Item, Listing
from sakuin_stream.cli.output import printable
from sakuin_stream.cli.tables.pages import REASON_STYLES, page_table

_PAGES_NAMED = 3
_FRAME_LINES = 16  # headings, rules and the footer


class Board:
    def __init__(self) -> None:
        self.clicks = 0
        self.changes = 0
        self._arrivals: dict[str, Article] = {}
        self._places: dict[str, dict[str, tuple[int, Item]]] = {}
        """By article id and then keyword: its rank and its entry."""
        self._pages: dict[str, Listing] = {}
        self._focus: str | None = None

    def arrive(self, article: Article) -> None:
        self._arrivals[article.id] = article
        self._places.setdefault(article.id, {})

    def publish(self, page: Listing, *, follow_arrivals: bool = True) -> None:
        """The page on show is the newest article's best, or else the last to change."""
        self.changes += 1
        self._pages[page.keyword] = page
        ranks = {item.id: (rank, item) for rank, item in enumerate(page.items, 1)}
        for article_id, places in self._places.items():
            places.pop(page.keyword, None)
            if article_id in ranks:
                places[page.keyword] = ranks[article_id]
        if not follow_arrivals:
            self._focus = page.keyword
        elif best := self._best_pages(next(reversed(self._arrivals), "")):
            self._focus = best[0]

    def summary(self) -> str:
        return (
            f"{len(self._arrivals):,} articles and {self.clicks:,} clicks or impressions in, "
            f"{self.changes:,} page updates out"
        )

    def lines(self) -> Iterable[Text]:
        """Each article, and where it stands now."""
        return (Text.assemble(_title(a), " → ", self._landing(a)) for a in self._arrivals.values())

    def screen(self, height: int, footer: Text) -> Group:
        rows = max((height - _FRAME_LINES) // 2, 2)
        feed = Table(
            Column("New article", no_wrap=True, ratio=3),
            Column("Is now on", no_wrap=True, ratio=2),
            box=box.SIMPLE_HEAD,
            expand=True,
        )
        for article in list(self._arrivals.values())[: -rows - 1 : -1]:
            feed.add_row(_title(article), self._landing(article))
        pages = [] if self._focus is None else [self._page(self._pages[self._focus], rows)]
        return Group(feed, *pages, Text(self.summary(), "dim"), footer)

    def _page(self, page: Listing, rows: int) -> Table:
        table = page_table(page, rows)
        for column in table.columns:  # a row that wrapped would push the footer off the screen
            column.no_wrap, column.overflow = True, "ellipsis"
        table.columns[-1].ratio, table.expand = 1, True
        for row, item in zip(table.rows, page.items, strict=False):
            row.style = "bold yellow" if item.id in self._arrivals else None
        return table

    def _best_pages(self, article_id: str) -> list[str]:
        places = self._places.get(article_id, {})
        return sorted(places, key=lambda keyword: (-places[keyword][1].score, keyword))

    def _landing(self, article: Article) -> Text:
        keywords = self._best_pages(article.id)
        parts = []
        for keyword in keywords[:_PAGES_NAMED]:
            rank, item = self._places[article.id][keyword]
            how = " (similar)" if item.reason == "similar" else ""
            parts.append(Text(f"{printable(keyword)} #{rank}{how}", REASON_STYLES[item.reason]))
        if rest := keywords[_PAGES_NAMED:]:
            parts.append(Text(f"{len(rest)} more", "dim"))
        return Text(", ").join(parts) or Text("no page", "dim")


def _title(article: Article) -> Text:
    return Text(printable(article.title or article.id))
