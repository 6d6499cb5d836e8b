from dataclasses import replace

from sakuin.events import Article, Click, Edit, Keyword, to_json
from sakuin_stream.kafka import send
from tests.kafka.commands import on, sakuin


def test_a_replay_of_the_topics_equals_the_file_backfill(cluster, model_dir, sample, tmp_path):
    first = sample.articles[:150]
    events = {
        "articles": [*first, replace(first[0], title="改題"), Article(first[1].id, deleted=True)],
        "keywords": [Keyword("血糖の管理", synonyms=("血糖",))],
        "edits": [Edit(first[2].id, "pin")],
        "clicks": [Click(f"u{n}", first[3].id, keyword="糖尿病", position=5) for n in range(50)]
        + [Click("u", "gone")],
    }
    send(cluster, **events)
    files = []
    for kind, records in events.items():
        path = tmp_path / f"{kind}.jsonl"
        path.write_bytes(b"\n".join(map(to_json, records)))
        files += [f"--{kind}", path]
    command = "backfill", "--model", model_dir, "--out", "-"
    replayed = sakuin(*command, *on(cluster))
    assert replayed.stdout == sakuin(*command, *files).stdout
    assert '"reason":"pin"' in replayed.stdout
    assert "match no article" in replayed.stderr
