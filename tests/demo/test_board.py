import pytest
from rich.console import Console
from rich.text import Text

from sakuin.events import Article, Item, Listing
from sakuin_stream.demo.board import Board


def listing(keyword, *ids, title="題"):
    items = tuple(Item(id_, 0.5, "mention", title, None, None, None) for id_ in ids)
    return Listing(keyword=keyword, model="m", items=items)


def test_an_article_follows_its_pages():
    board = Board()
    board.arrive(Article("a", "[red]\x1b[2J新薬"))
    board.publish(listing("喘息", "old", "a"))
    assert [line.plain for line in board.lines()] == ["[red]\ufffd[2J新薬 → 喘息 #2"]
    board.publish(listing("喘息", "old"))
    assert next(iter(board.lines())).plain.endswith("no page")


@pytest.mark.parametrize(("width", "height"), [(80, 24), (60, 20), (160, 50)])
def test_the_screen_fits_the_terminal(width, height):
    board, ids = Board(), [f"article-{number}" for number in range(60)]
    for id_ in ids:
        board.arrive(Article(id_, "長い題" * 40))
    board.publish(listing("喘息", *ids, title="長い題" * 40))
    console = Console(width=width, height=height)
    assert len(console.render_lines(board.screen(height, Text("two\nlines")))) < height
