"""Runs `myriad` on every combination of some configs and settings, as Ray tasks, and gathers one table.

    python many_recordings.py localize --set map office.yaml --set log bags/* --set sensor.sigma 0.04 0.08
    python many_recordings.py track trials/*.json --address auto --gpus 1

On a cluster, every node needs myriad, and must see this folder and the inputs under the same paths.
"""

import argparse
import csv
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import ray


def flattened(value: Any, key: str = "") -> dict[str, Any]:
    """A summary's numbers and texts, by dotted keys."""
    if isinstance(value, dict):
        return {k: v for name in value for k, v in flattened(value[name], f"{key}.{name}".lstrip(".")).items()}
    return {} if value is None or isinstance(value, list) else {key: value}


def finished(folder: Path) -> dict[str, Any] | None:
    try:
        summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    summary |= {"config": None, "format": None, "warnings": "; ".join(summary["warnings"])}
    return None if summary.get("interrupted") else flattened(summary)


def folder_for(arguments: list[str], config: str | None, out: Path) -> Path:
    """Named after all that the run is told, so that a changed setting makes a new run."""
    text = Path(config).read_bytes() if config and os.path.isfile(config) else b""
    return out / hashlib.sha256(ascii((os.getcwd(), arguments, text)).encode()).hexdigest()[:12]


@ray.remote
def run(arguments: list[str], folder: Path, cwd: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "myriad", *arguments, f"--out={folder}"]
    process = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    if process.returncode == 0 and (summary := finished(folder)):
        return {"outcome": "done"} | summary
    return {"outcome": "failed", "failure": os.fsdecode(process.stderr).strip() or f"status {process.returncode}"}


def as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"[=@]|[-+](?![\d.]+(e[-+]?\d+)?$)", cell) else cell


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["localize", "track", "contour", "filter"])
    parser.add_argument("configs", nargs="*", help="JSON configs")
    parser.add_argument("--set", nargs="+", action="append", default=[], metavar=("KEY", "VALUE"))
    parser.add_argument("--out", type=Path, default="out/many", help="for table.csv, and a folder for each run")
    parser.add_argument("--address", default="local", help="of a Ray cluster; without it, this machine is used")
    parser.add_argument("--cpus", type=int, default=1, help="for each task")
    parser.add_argument("--gpus", type=float, default=0, help="for each task")
    # With a space in it, argparse takes a pose such as -2,1,0 for a value and not a flag.
    options = parser.parse_args([re.sub(r"^(-[\d.]+,)", r"\1 ", word) for word in sys.argv[1:]])
    if any(len(given) < 2 for given in options.set):
        parser.error("--set takes a key and then its values, as in --set seed 1 2 3")

    is_local = options.address == "local"
    ray.init(options.address, include_dashboard=False if is_local else None)
    has = ray.cluster_resources()
    if is_local and (options.cpus > has["CPU"] or options.gpus > has.get("GPU", 0)):
        parser.error(f"this machine has {has['CPU']:g} CPUs and {has.get('GPU', 0):g} GPUs; ask for no more")

    rows: list[dict[str, Any]] = []
    tasks = {}
    keys = [given[0] for given in options.set]
    backend = "cuda" if options.gpus else "cpu"
    for config, *values in itertools.product(options.configs or [None], *(given[1:] for given in options.set)):
        settings = dict(zip(keys, values))
        arguments = [options.command, *([config] if config else [])]
        arguments += [f"--set={key}={value}" for key, value in ({"backend": backend} | settings).items()]
        folder = folder_for(arguments, config, options.out.absolute())
        rows.append({"config": config, **{f"set.{key}": settings[key] for key in keys}, "folder": folder.name})
        if summary := finished(folder):
            rows[-1] |= {"outcome": "done before"} | summary
        elif folder not in tasks:
            arguments += [] if "threads" in keys else [f"--threads={options.cpus}"]
            task = run.options(num_cpus=options.cpus, num_gpus=options.gpus).remote(arguments, folder, os.getcwd())
            tasks[folder] = task, rows[-1]
        else:
            rows.pop()  # Given twice.

    for task, row in tasks.values():
        try:
            row |= ray.get(task)
        except ray.exceptions.RayError as error:
            row |= {"outcome": "failed", "failure": str(error)}
        print(row["folder"], row["outcome"], ascii(row["failure"]) if "failure" in row else "", flush=True)

    options.out.mkdir(parents=True, exist_ok=True)
    draft = options.out / "table.csv.part"
    with draft.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        table.writeheader()
        table.writerows({key: as_text(cell) for key, cell in row.items()} for row in rows)
    failed = sum(row["outcome"] == "failed" for row in rows)
    print(f"{draft.replace(options.out / 'table.csv')}: {len(rows)} runs, of which {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
