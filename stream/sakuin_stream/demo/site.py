"""The records that the demo works on, and the folder that it leaves behind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sakuin.errors import ConfigError
from sakuin.events import Article, Click, Keyword, to_json

_MOST_HELD_BACK = 50
_LEAST_KEPT = 50  # what training needs
_UNDATED = datetime.min.replace(tzinfo=UTC)
_NOTICE = """\
Written by `sakuin demo`. All of it is synthetic: the articles, the readers and their clicks are
made up, and none of it is medical advice. Copy the shape of these files for your own data.

articles.jsonl, keywords.jsonl, clicks.jsonl    what the model was trained on
new-articles.jsonl, new-clicks.jsonl            what was then streamed through Kafka
"""


@dataclass(frozen=True, slots=True)
class Site:
    """An archive to train on, and the articles and clicks that come after it."""

    articles: list[Article]
    keywords: list[Keyword]
    clicks: list[Click]
    new_articles: list[Article]
    new_clicks: list[Click]


def hold_back(articles: Sequence[Article], keywords: list[Keyword], clicks: list[Click]) -> Site:
    """Set the newest articles and their clicks aside, to stream. With no dates, the last ones."""
    by_age = sorted(articles, key=lambda article: article.published_at or _UNDATED)
    ids = list(dict.fromkeys(article.id for article in by_age if not article.deleted))
    wanted = min(_MOST_HELD_BACK, len(ids) // 10, len(ids) - _LEAST_KEPT)
    new = {id_: place for place, id_ in enumerate(ids[len(ids) - wanted :])}
    return Site(
        [article for article in articles if article.id not in new],
        keywords,
        [click for click in clicks if click.item_id not in new],
        sorted((a for a in articles if a.id in new), key=lambda article: new[article.id]),
        [click for click in clicks if click.item_id in new],
    )


def claim_folder(chosen: Path | None) -> Path:
    """An empty folder, so that nothing of the user's can be overwritten."""
    numbered = (Path(f"sakuin-demo-{n}" if n > 1 else "sakuin-demo") for n in count(1))
    for folder in [chosen] if chosen else numbered:
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.is_dir() or any(folder.iterdir()):
                continue
        except OSError as error:
            raise ConfigError(f"Cannot make {folder}: {error.strerror}. Give a --folder.") from None
        return folder
    raise ConfigError(f"{chosen} is in use. Give --folder a new or empty one.")


def write_sample(sample: Site, folder: Path) -> None:
    (folder / "README.txt").write_text(_NOTICE, "utf-8")
    for name in sample.__slots__:
        write_records(getattr(sample, name), folder / f"{name.replace('_', '-')}.jsonl")


def write_records(records: Iterable[object], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(to_json(record) + b"\n" for record in records)
