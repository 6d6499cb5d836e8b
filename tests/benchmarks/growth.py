"""How time and memory grow when an input is ten times its usual size.

    python -m tests.benchmarks.growth MODEL [SHAPE ...] [--command backfill|validate]

MODEL is trained on livedoor. Start-up, measured on one short article, is subtracted. Each run is
a process capped at 4 GB and 120 CPU seconds.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import corpus

MEMORY_BYTES, CPU_SECONDS = 4 << 30, 120

# The kernel's figure for a child counts its parent's memory too, so the child reports its own.
SAKUIN_WITH_PEAK = """
import atexit, pathlib, re
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
from sakuin_stream.cli import main
main()
"""


def one(body):
    return {"articles": [{"id": "1", "title": "題", "body": body}]}


def one_line(real, size):
    return one("".join(article["body"] for article in real).replace("\n", "")[:size])


def many_keywords(real, size):
    return {"articles": real[:200], "keywords": corpus.choose_keywords(real, size)}


def many_clicks(real, size):
    return one("文") | {"clicks": corpus.synthetic_clicks(["1"], size, ["映画"])}


# The usual size, and the files at any size. Ten times the long article is just under its limit.
SHAPES = {
    "articles": (2_000, lambda real, size: {"articles": corpus.recombine(real, size)}),
    "clicks": (100_000, many_clicks),
    "keywords": (1_000, many_keywords),
    "one-line": (199_000, one_line),
    "one-word": (199_000, lambda real, size: one("映画" * (size // 2))),
    "one-english-word": (199_000, lambda real, size: one("iPhone " * (size // 7))),
    "one-letter": (199_000, lambda real, size: one("ア" * size)),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def cost(command, files):
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        for kind, records in files.items():
            path = corpus.write_lines(Path(folder) / f"{kind}.jsonl", records)
            command = [*command, f"--{kind}", path]
        before = os.times()
        done = subprocess.run(
            [sys.executable, "-c", SAKUIN_WITH_PEAK, *command],
            capture_output=True,
            text=True,
            preexec_fn=cap,
        )
    if done.returncode:
        raise RuntimeError(f"It ended with {done.returncode}:\n{done.stderr}")
    return sum(os.times()[2:4]) - sum(before[2:4]), int(done.stdout) / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("shapes", nargs="*", help=f"some of {', '.join(SHAPES)}")
    parser.add_argument("--command", choices=["backfill", "validate"], default="backfill")
    args = parser.parse_args()
    command = [args.command]
    if args.command == "backfill":
        command += ["--model", args.model, "--jobs", "1", "--out", os.devnull]

    real = corpus.load()
    seconds, megabytes = min(cost(command, one("映画の話")) for _ in range(3))
    print(f"Start-up: {seconds:.2f} CPU s, {megabytes:.0f} MB\n")
    print("| Input | Usual size | CPU s | At ten times | MB | At ten times |")
    print("|---|---|---|---|---|---|")
    for name in args.shapes or SHAPES:
        usual, make = SHAPES[name]
        costs = [cost(command, make(real, size)) for size in (usual, 10 * usual)]
        figures = [f"{cpu - seconds:.2f}" for cpu, _ in costs]
        figures += [f"{peak - megabytes:.0f}" for _, peak in costs]
        print(f"| {name} | {usual:,} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
