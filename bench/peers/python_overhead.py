"""How much longer does `Localizer.update` take from Python than in the command?

Both get the same scans of 1,080 beams, in turn, and each scan's quickest time of the rounds counts.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import myriad
import numpy as np

ROUNDS = 15


def command(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "myriad", *arguments, "--quiet"], check=True)


def microseconds_in_command(folder: Path) -> list[float]:
    command("localize", folder / "config.json", "--out", folder / "run")
    with open(folder / "run/estimates.csv") as file:
        return [1000 * float(row["ms"]) for row in csv.DictReader(file)]


def microseconds_in_python(folder: Path, blind: bool = False) -> list[float]:
    localizer = myriad.Localizer(myriad.read_ros_map(folder / "map.yaml"), folder / "config.json")
    times = []
    for scan, odom_from_base in myriad.LogReader(folder / "log.clf"):
        if blind:
            scan.ranges[:] = 0
        start = time.perf_counter()
        localizer.update(scan, odom_from_base)
        times.append(1e6 * (time.perf_counter() - start))
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command("simulate", "localize", "--out", folder, "--duration", "30", "--set", "robot.beams=1080")
        start = myriad.read_tum(folder / "truth.tum").poses[0].tolist()
        config = {"map": "map.yaml", "log": "log.clf", "initial_pose": start, "backend": "cpu", "threads": 1}
        (folder / "config.json").write_text(json.dumps(config))
        rounds = [(microseconds_in_command(folder), microseconds_in_python(folder)) for _ in range(ROUNDS)]
        blind = microseconds_in_python(folder, blind=True)
    cpp, python = np.min(rounds, axis=0)
    print(f"Medians over {len(cpp)} scans, in microseconds")
    print(f"C++ {np.median(cpp):.1f}, Python {np.median(python):.1f}, difference {np.median(python - cpp):.1f}")
    print(f"The whole call on a scan with no returns, which leaves C++ little to do: {np.median(blind):.1f}")


if __name__ == "__main__":
    main()
