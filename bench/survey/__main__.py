"""Times each feature through each interface, beside its limit and its peers, and ranks the gaps."""

import argparse
import dataclasses
import importlib
import json
import tempfile
import warnings
from pathlib import Path

from .measure import Bench, Row

PARTS = ["engine", "localize", "track", "commands"]


def line(row: Row) -> str:
    gap = f"{row.gap:.1f} times {row.limit}" if row.gap else ""
    peers = [f"{name} {seconds / row.seconds:.1f}x" for name, seconds in row.peers.items()]
    figures = [f"{name} {value:.4g}" for name, value in row.figures.items()]
    return f"{row.work:60} {row.interface:8}{1000 * row.seconds:11.4g} ms  {'; '.join(filter(None, [gap, *peers, *figures]))}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.survey", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--data", type=Path, help="the real recordings; without them, their rows are left out")
    parser.add_argument("--out", type=Path, default="out/survey.json")
    options = parser.parse_args()

    rows = []
    warnings.simplefilter("ignore", RuntimeWarning)  # Of too few particles, which is on purpose.
    for part in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.backend, options.data and options.data.absolute())
            for row in importlib.import_module(f".{part}", __package__).survey(bench):
                print(line(row), flush=True)
                rows.append(row)

    print("\nMore than twice their limit:")
    for row in sorted(rows, key=lambda row: -(row.gap or 0)):
        if (row.gap or 0) > 2:
            print(line(row))
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(json.dumps([dataclasses.asdict(row) for row in rows], indent=1))


if __name__ == "__main__":
    main()
