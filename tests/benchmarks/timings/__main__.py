"""Times every command, endpoint and call of the Python API on inputs of several shapes.

    python -m tests.benchmarks.timings [--shapes NAME ...] [--parts NAME ...] [--articles 10000]

Times are CPU time, a command's start-up included, beside its peak memory. Only the requests that
change a keyword go by the clock. Allow an hour for all of it.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.processes import measure
from tests.benchmarks.timings.parts import PARTS
from tests.benchmarks.timings.shapes import SHAPES, Inputs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="keep inputs and models here, for another run")
    args = parser.parse_args()

    table = defaultdict(dict)
    with tempfile.TemporaryDirectory(prefix="sakuin-timings-") as scratch:
        for shape in args.shapes:
            folder = Path(args.folder or scratch, f"{shape}-{args.articles}")
            inputs = Inputs(SHAPES[shape], args.articles, folder)
            for part, rows in PARTS.items():
                if part in args.parts or (part == "train" and not inputs.model.exists()):
                    for name, cell in rows(inputs):
                        table[name][shape] = cell
                        print(f"{shape}: {name} {cell}", file=sys.stderr, flush=True)

    print(f"| | {' | '.join(args.shapes)} |\n|{'---|' * (len(args.shapes) + 1)}")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells.get(shape, '') for shape in args.shapes)} |")
    print(f"\n`sakuin --help` answers in {min(measure('--help').clock for _ in range(5)):.2f} s.")


if __name__ == "__main__":
    main()
