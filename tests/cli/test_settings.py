from datetime import timedelta
from functools import wraps
from pathlib import Path

import pytest

from sakuin_stream.cli.commands import backfill
from tests.cli.runner import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def given(monkeypatch):
    """Run `backfill` as far as its arguments, and return them."""
    arguments = {}
    spy = wraps(backfill.backfill)(lambda **given: arguments.update(given))
    monkeypatch.setattr(backfill, "backfill", spy)

    def given(*typed, toml="", **variables):
        Path("sakuin.toml").write_text(f'model = "m"\nout = "o"\n{toml}', encoding="utf-8-sig")
        run("backfill", *typed, env=variables)
        return arguments

    return given


def test_the_nearest_setting_wins(given):
    both = "top = 1\n[backfill]\ntop = 2\n[worker]\ntop = 9"
    assert given()["ranking"].top == 100
    assert given(toml="top = 1\n[worker]\ntop = 9")["ranking"].top == 1
    assert given(toml=both, SAKUIN_TOP="")["ranking"].top == 2
    assert given(toml=both, SAKUIN_TOP="3")["ranking"].top == 3
    assert given("--top", 4, toml=both, SAKUIN_TOP="3")["ranking"].top == 4


def test_every_kind_of_value(given):
    toml = """
        half_life = false
        retention = "2w"
        min-score = 0.0
        as-of = 2024-01-05T09:00:00+09:00
        articles = "~/a.csv"
        tls = true
        [field]
        body = "本文 html"
        clicks.type = "event_kind"
    """
    found = given(toml=toml)
    ranking = found["ranking"]
    assert (ranking.half_life, ranking.retention, ranking.min_score) == (None, timedelta(14), 0)
    assert found["as_of"] == "2024-01-05T09:00:00+09:00"
    assert found["files"].articles == Path.home() / "a.csv"
    assert found["broker"].tls is True
    assert found["reading"].options().fields == {"body": "本文 html", "clicks.type": "event_kind"}

    found = given(toml=toml, SAKUIN_TLS="0", SAKUIN_FIELD="id=Post No, body=text")
    assert found["broker"].tls is False
    assert found["reading"].options().fields == {"id": "Post No", "body": "text"}


def test_another_file_replaces_the_usual_one(given):
    Path("other.toml").write_text('model = "other"\nout = "o"')
    for found in given("--config", "other.toml").copy(), given(SAKUIN_CONFIG="other.toml"):
        assert found["model"] == Path("other")


@pytest.mark.parametrize(
    ("toml", "variables", "said"),
    [
        ("halflife = 1", {}, "no option 'halflife'. Did you mean 'half-life'?"),
        ("[worker]\njobs = 1", {}, "sakuin.toml [worker]: there is no option 'jobs'"),
        ("[wroker]\ntop = 1", {}, "'wroker'"),
        ("top = [1, 2]", {}, "top in sakuin.toml takes a single value"),
        ("[backfill]\ntop = 0", {}, "top in sakuin.toml [backfill]"),
        ("half-life = 90d", {}, "not valid TOML"),
        ("", {"SAKUIN_HALF_LIFE": "90"}, "SAKUIN_HALF_LIFE: '90' is not a length of time"),
        ("", {"SAKUIN_CONFIG": "absent.toml"}, "absent.toml cannot be read"),
    ],
)
def test_a_bad_setting_is_named_with_its_place(toml, variables, said):
    Path("sakuin.toml").write_text(toml)
    assert said in run("backfill", "--model", "m", "--out", "o", env=variables, fails=True).stderr


def test_a_bad_typed_value_is_not_blamed_on_a_variable():
    said = run("backfill", "--top", 0, env={"SAKUIN_TOP": "3"}, fails=True).stderr
    assert "--top" in said
    assert "SAKUIN_TOP" not in said


def test_commands_under_a_command_take_settings_too(model_dir):
    Path("sakuin.toml").write_text(f"[words]\nmodel = '{model_dir}'")
    assert run("words", "clusters", env={"SAKUIN_JSON": "true"}).stdout.startswith("{")
