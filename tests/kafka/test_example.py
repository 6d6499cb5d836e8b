import subprocess
import sys
from pathlib import Path

from sakuin.events import Item, Listing, to_json
from tests.kafka.commands import produce

EXAMPLE = Path(__file__).parents[2] / "examples" / "static_pages.py"


def test_the_example_consumer_mirrors_the_listings_topic(cluster, tmp_path):
    items = (
        Item("1", 0.9, "mention", "<b>肺がん</b>", "https://example.com/?a&b", None, None),
        Item("2", 0.5, "similar", "オプジーボ", "javascript:alert(1)", None, None),
    )
    topic = cluster.topics.listings
    for keyword in "../肺がん", "gone":
        listing = Listing(keyword=keyword, model="m", items=items)
        produce(cluster.connection, topic, [to_json(listing)], keyword)
    produce(cluster.connection, topic, [None], "gone")

    command = [sys.executable, EXAMPLE, cluster.connection.broker, tmp_path, topic]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        touched = [Path(process.stdout.readline().strip()) for _ in range(3)]
        process.kill()

    assert list(tmp_path.iterdir()) == touched[:1]
    assert touched[0].read_text("utf-8").splitlines() == [
        "<h2>../肺がん</h2>",
        "<ol>",
        '<li><a href="https://example.com/?a&amp;b">&lt;b&gt;肺がん&lt;/b&gt;</a>',
        "<li>オプジーボ",
        "</ol>",
    ]
