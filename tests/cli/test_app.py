"""What holds for every command."""

import pkgutil
import subprocess
import sys

import pytest

from sakuin_stream.cli import commands
from tests.cli.runner import run

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]
SLOW_TO_IMPORT = {"numpy", "scipy", "xgboost", "faust", "kafka", "aiohttp", "pydantic", "rich"}


def test_help_lists_every_command_and_imports_nothing_slow():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sakuin_stream", "--help"],
        capture_output=True,
        encoding="utf-8",
    )
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & SLOW_TO_IMPORT


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_reads_the_settings_file(name):
    command = [name, "clusters"] if name == "words" else [name]
    assert "--config" in run(*command, "--help").stdout
    assert "absent.toml" in run(*command, "--config", "absent.toml", fails=True).stderr


def test_a_mistyped_command_is_corrected():
    assert "backfill" in run("backfil", fails=True).stderr


def test_version():
    assert run("--version").stdout.startswith("sakuin 0.")


FILE_COMMANDS = {
    "validate": [],
    "audit": [],
    "train": ["--keywords", "keywords.txt", "--out", "model"],
    "evaluate": ["--keywords", "keywords.txt"],
    "backfill": ["--model", "MODEL", "--out", "out.jsonl", "--jobs", 1],
    "tag": ["--model", "MODEL", "--out", "out.jsonl"],
}


@pytest.mark.parametrize("name", FILE_COMMANDS)
@pytest.mark.parametrize("mistake", ["absent.csv", "folder", "empty.csv", "keywords.txt", "a.png"])
def test_the_wrong_file_gets_a_message_and_harms_nothing(
    name, mistake, model_dir, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    files = {
        "empty.csv": b"",
        "keywords.txt": b"asthma\nflu\n",
        "a.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "out.jsonl": b"earlier output",
    }
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    others = [model_dir if each == "MODEL" else each for each in FILE_COMMANDS[name]]
    said = run(name, "--articles", mistake, *others, fails=True).stderr
    assert said.splitlines()[-1].startswith(f"Error: {mistake}")
    assert {f.name: f.read_bytes() for f in tmp_path.iterdir() if f.is_file()} == files
