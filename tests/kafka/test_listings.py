import contextlib
import os
import subprocess

import pytest

from sakuin.events import Item, Listing, to_json
from tests.kafka.commands import SAKUIN, on, produce, sakuin


def page(keyword, *titles):
    items = tuple(Item(str(n), 0.5, "mention", t, None, None, None) for n, t in enumerate(titles))
    return to_json(Listing(keyword=keyword, model="m", items=items))


def publish(cluster, keyword, value, partition=0):
    produce(cluster.connection, cluster.topics.listings, [value], keyword, partition)


@pytest.fixture
def published(cluster):
    publish(cluster, "肺がん", page("肺がん", "old"))
    publish(cluster, "gone", page("gone"))
    publish(cluster, "COVID-19", page("COVID-19", "[red]x\x1b[2J"), partition=1)
    publish(cluster, "肺がん", page("肺がん", "new\u2028line"))
    publish(cluster, "gone", None)
    return [page("COVID-19", "[red]x\x1b[2J"), page("肺がん", "new\u2028line")]


def test_piped_output_is_the_current_values_sorted_by_keyword(cluster, published):
    assert sakuin("listings", *on(cluster)).stdout.encode() == b"\n".join([*published, b""])


def test_a_keyword_is_found_however_it_is_spelled(cluster, published):
    assert (
        sakuin("listings", *on(cluster), "ｃｏｖｉｄ-１９").stdout.encode() == published[0] + b"\n"
    )


def test_an_unknown_keyword_gets_a_suggestion(cluster, published):
    assert (
        "Did you mean 'COVID-19'" in sakuin("listings", *on(cluster), "COVID", check=False).stderr
    )


@pytest.mark.parametrize("keyword", [[], ["COVID-19"]])
def test_a_terminal_gets_a_table_in_which_titles_stay_text(cluster, published, keyword):
    ours, theirs = os.openpty()
    subprocess.run([*SAKUIN, "listings", *on(cluster), *keyword], stdout=theirs, check=True)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while chunk := terminal.read(4096):
            shown += chunk
    assert "[red]x\ufffd[2J" in shown.decode()
    assert b"schema" not in shown


def test_follow_prints_the_present_and_then_each_change(cluster, published):
    command = [*SAKUIN, "listings", *on(cluster), "--follow", "肺がん"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == published[1] + b"\n"
            publish(cluster, "other", page("other"))
            publish(cluster, "肺がん", page("肺がん", "newer"))
            publish(cluster, "肺がん", None)
            assert process.stdout.readline() == page("肺がん", "newer") + b"\n"
            assert process.stdout.readline().decode() == '{"keyword":"肺がん","deleted":true}\n'
        finally:
            process.kill()
