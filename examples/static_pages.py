"""A downstream consumer: keeps one HTML fragment for each keyword, for a web server to include.

    python examples/static_pages.py 127.0.0.1:9092 pages/

It needs kafka-python and nothing of Sakuin's. The topic is compacted and every record is a whole
page, so reading it from the start rebuilds the folder: there are no offsets to keep.
"""

import hashlib
import json
import sys
from html import escape
from pathlib import Path

from kafka import KafkaConsumer


def render(listing):
    if listing["schema"] != 1:
        sys.exit(f"This consumer reads schema 1, not {listing['schema']}.")
    rows = []
    for item in listing["items"]:
        title, url = escape(item["title"]), item["url"] or ""
        # Titles and URLs are whatever the CMS sent, so neither is trusted.
        is_link = url.startswith(("https://", "http://", "/"))
        rows.append(f'<li><a href="{escape(url)}">{title}</a>' if is_link else f"<li>{title}")
    return "\n".join([f"<h2>{escape(listing['keyword'])}</h2>", "<ol>", *rows, "</ol>\n"])


def main(broker, folder, topic="sakuin.listings"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    consumer = KafkaConsumer(
        topic,
        bootstrap_servers=broker,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        allow_auto_create_topics=False,
    )
    for record in consumer:
        # A keyword can hold any character and be long, so its hash names the file.
        page = Path(folder, f"{hashlib.sha256(record.key).hexdigest()[:16]}.html")
        if record.value is None:  # the keyword was removed
            page.unlink(missing_ok=True)
        else:
            draft = page.with_suffix(".tmp")
            draft.write_text(render(json.loads(record.value)), encoding="utf-8")
            draft.replace(page)
        print(page, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
