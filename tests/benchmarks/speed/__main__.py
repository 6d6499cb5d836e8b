"""The speed table, from one run on the livedoor corpus with 1,000 keywords.

    python -m tests.benchmarks.speed [ROW ...]

Rates are ratios of CPU time, start-up apart. Training, start-up, two cores and latency go by the
clock. All settings are the defaults. Use a quiet machine: a busy one slows Sudachi most.
"""

import argparse
import os
import platform
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.speed.rows import Bench

ROWS = ["sudachi", "plain", "train", "backfill", "cores", "worker", "clicks", "latency"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"some of {', '.join(ROWS)}")
    parser.add_argument("--model", type=Path, help="reuse a model trained on these keywords")
    parser.add_argument("--every", type=int, default=1, help="a trial on every Nth article")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sakuin-speed-")))
        bench = Bench(folder, cleanup, model=args.model, every=args.every)
        print(
            f"livedoor: {len(bench.articles):,} articles, {len(bench.keywords):,} keywords. "
            f"{os.cpu_count()} cores ({platform.machine()}), load {os.getloadavg()[0]:.1f}, "
            f"Python {platform.python_version()}.\n"
        )
        if os.getloadavg()[0] > os.cpu_count() / 2:
            print(
                "The machine is busy. That can double the ratios to Sudachi: do not quote them.\n"
            )
        print("| What | Result | Detail | Floor | Goal |\n|---|---|---|---|---|", flush=True)
        for name in args.rows or ROWS:
            for row in getattr(bench, name)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
