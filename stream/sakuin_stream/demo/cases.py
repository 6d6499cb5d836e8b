"""The sample's hard cases, as a model trained with clicks and one trained without see them."""

from rich import box
from rich.table import Column, Table

from sakuin.events import Article
from sakuin.model import Model
from sakuin.ranking import DEFAULT_MIN_SCORE
from sakuin_stream.demo.site import Site


def cases_table(sample: Site, with_clicks: Model, without: Model) -> Table:
    """Only held-back articles are scored, so neither model has seen them or their clicks."""
    table = Table(
        Column("Score of a new article"),
        Column("With clicks", justify="right"),
        Column("Without", justify="right"),
        title="Hard cases",
        title_style="bold",
        title_justify="left",
        box=box.SIMPLE_HEAD,
    )
    models = with_clicks, without

    def on_page(label: str, article: Article, name: str) -> None:
        keyword = next(each for each in sample.keywords if each.keyword == name)
        scores = (model.explain(article, keyword).score for model in models)
        cells = (f"{score:.2f}" if score >= DEFAULT_MIN_SCORE else "unlisted" for score in scores)
        table.add_row(f"  {label}, on the {name} page", *cells)

    def beside(label: str, article: Article, other: Article) -> None:
        scores = (m.relatedness(m.encode([article]), m.encode([other]))[0] for m in models)
        table.add_row(f"  {label}", *(f"{score:.2f}" for score in scores))

    new, old = sample.new_articles, sample.articles
    table.add_row("Webinar notices that differ only in the disease", style="cyan")
    for disease in "糖尿病", "喘息":
        on_page(f"the {disease} notice", find(new, "webinar", disease)[0], "糖尿病")
    table.add_row("A drug that no text ties to its disease", style="cyan")
    on_page("an オプジーボ article", find(new, "handling", "オプジーボ")[0], "肺がん")
    table.add_row("One disease, different readers", style="cyan")
    launch = find(new, "launch", "糖尿病")[0]
    for genre, other in ("launch", "another"), ("mechanism", "a mechanism study"):
        beside(f"a 糖尿病 drug launch, beside {other}", launch, find(old, genre, "糖尿病")[0])
    return table


def find(articles: list[Article], genre: str, subject: str) -> list[Article]:
    """The sample's articles of one genre with the subject in their title."""
    return [each for each in articles if each.id.startswith(genre) and subject in each.title]
