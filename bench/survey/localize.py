"""Finding a robot, beside the best rate of look-ups in the map, and reading and encoding alone."""

import bz2
import contextlib
import json
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import myriad
import numpy as np
from numpy.typing import NDArray

from .measure import Bench, Row, best_of, seconds_of

REAL_LOGS = {"intel": (-0.095, -0.093, 0.106), "fr079": (0.041, -0.001, 0.002), "csail": (-0.058, 0.021, -0.205)}
REAL_BAGS = {
    "a ROS 1 bag": ("ros1_pioneer/lgfloor.yaml", "ros1_pioneer/lgfloor2.bag", (10.6, 12.6, 0.67)),
    "a ROS 2 bag": (
        "ros2_sqlite_turtlebot4/mac_1st_floor_9_23.yaml",
        "ros2_sqlite_turtlebot4/macfirst_floor_take_2",
        (6.43, -8.89, 1.7),
    ),
}


@dataclass
class Drive:
    map: Path
    log: Path
    start: tuple[float, ...] | None
    reference: Path | None = None

    @cached_property
    def returns(self) -> NDArray[np.int64]:
        """How many each scan has."""
        scans = (scan for scan, _ in myriad.LogReader(self.log))
        return np.array([np.sum((s.ranges > 0) & (s.ranges >= s.range_min) & (s.ranges < s.range_max)) for s in scans])

    def read(self) -> None:
        """Seeks past the end, which reads every scan and hands none to Python."""
        with contextlib.suppress(myriad.InputError):
            myriad.LogReader(self.log, {"start": 1e9})


@dataclass
class Run:
    """A run of the command."""

    seconds: float
    summary: dict[str, Any]
    updates: NDArray[np.float64]  # The seconds of each.
    look_ups: NDArray[np.int64]

    @property
    def errors(self) -> dict[str, float]:
        error = self.summary["error"]
        return {
            "median_error": error["median"],
            "rmse": error["rmse"],
            "largest": error["max"],
            "tracking_share": self.summary["tracking_share"],
        }


def simulate(bench: Bench, beams: int, seconds: int) -> Drive:
    folder = bench.folder / f"{beams}-{seconds}"
    options = ["--seed", 71, "--duration", seconds, "--set", f"robot.beams={beams}", "--out", folder]
    bench.command("simulate", "localize", *options)
    return Drive(folder / "map.yaml", folder / "log.clf", tuple(myriad.read_tum(folder / "truth.tum").poses[0]))


def on_a_site(drive: Drive) -> Drive:
    """The building over and over, to 500 m each way."""
    cells = myriad.read_ros_map(drive.map).cells
    site = np.pad(np.array([254, 0, 205], np.uint8)[cells], [(0, 10_000 - side) for side in cells.shape], "wrap")
    drive.map.with_name("site.pgm").write_bytes(b"P5 10000 10000 255\n" + site[::-1].tobytes())
    drive.map.with_name("site.yaml").write_text(drive.map.read_text().replace("map.pgm", "site.pgm"))
    return replace(drive, map=drive.map.with_name("site.yaml"))


def localize(bench: Bench, drive: Drive, **settings: object) -> Run:
    inputs = {"map": drive.map, "log": drive.log, "initial_pose": drive.start, "reference": drive.reference}
    config = {key: value for key, value in (inputs | settings).items() if value is not None}
    (bench.folder / "config.json").write_text(json.dumps(config, default=str))
    seconds, summary = bench.job("localize", "config.json")
    scans = np.genfromtxt(bench.folder / "result/estimates.csv", delimiter=",", names=True, ndmin=1)
    updated = scans["updated"] == 1
    look_ups = scans["particles"] * drive.returns[: len(scans)]
    return Run(seconds, summary, scans["ms"][updated] / 1000, look_ups[updated])


@dataclass
class Surveyor:
    bench: Bench
    rate: float  # Of look-ups, a second.

    def update(self, work: str, drive: Drive, particles: int, model: str = "field") -> Row:
        duration = np.clip(2e8 / particles / drive.returns.mean(), 0.25, 30)
        run = localize(self.bench, drive, particles=particles, duration=duration, sensor={"model": model})
        seconds, look_ups = np.median(run.updates[1:]), np.median(run.look_ups[1:])
        return Row(f"update, {particles:,} particles, {work}", "C++", seconds, "look-ups", look_ups / self.rate)

    def search(self, work: str, drive: Drive) -> Row:
        run = localize(self.bench, replace(drive, start=None), duration=0)
        # Layers of all, a half and a quarter of the particles take 60 beams. Then an eighth take 120.
        look_ups = 120 * run.summary["particles"]["most"]
        return Row(f"search of {work}", "C++", run.updates[0], "look-ups", look_ups / self.rate)

    def whole(self, work: str, drive: Drive, **settings: object) -> Row:
        run = localize(self.bench, drive, **settings)
        limit = run.look_ups.sum() / self.rate + seconds_of(drive.read)
        timings = run.summary["timings"]
        figures = {
            "update_ms": timings["update_ms"]["median"],
            "setup_seconds": timings["setup_seconds"],
            "rest_seconds": timings["total_seconds"] - timings["setup_seconds"] - timings["filter_seconds"],
        }
        figures |= run.errors if drive.reference else {}
        return Row(f"localize {work}", "command", run.seconds, "look-ups and reading", limit, figures=figures)

    def filmed(self, drive: Drive) -> Row:
        row = self.whole("with a video", drive, video=True)
        if not shutil.which("ffmpeg") or row.limit_seconds is None:
            return replace(row, limit="", limit_seconds=None)
        line = ["ffmpeg", "-nostdin", "-v", "error", "-i", "result/run.mp4", "-c:v", "libx264", "-f", "null", "-"]
        encoding = seconds_of(partial(subprocess.run, line, cwd=self.bench.folder, check=True))
        return replace(row, limit="look-ups, reading and encoding", limit_seconds=row.limit_seconds + encoding)

    def from_python(self, work: str, drive: Drive) -> Row:
        look_ups = []

        def run() -> None:
            settings = {"initial_pose": drive.start, "backend": self.bench.backend}
            localizer = myriad.Localizer(myriad.read_ros_map(drive.map), settings)
            for scan, odom_from_base in myriad.LogReader(drive.log):
                estimate = localizer.update(scan, odom_from_base)
                look_ups.append(estimate.particles * estimate.updated)

        seconds = seconds_of(run)
        limit = int(drive.returns @ look_ups) / self.rate + seconds_of(drive.read)
        return Row(f"localize {work}", "Python", seconds, "look-ups and reading", limit)

    def in_a_room(self) -> Iterator[Row]:
        """Back and forth in a bare room of 8 by 6 m, with 1,080 beams."""
        room = myriad.Map(np.pad(np.zeros((119, 159), np.uint8), 1, constant_values=1), resolution=0.05)
        settings = {"initial_pose": (4.025, 3.025, 0), "backend": self.bench.backend, "particles": 4096}
        localizer = myriad.Localizer(room, settings)
        bearings, step = np.linspace(0.001, 6.28, 1080, retstep=True)
        c, s = np.cos(bearings), np.sin(bearings)
        seconds = []
        for i in range(200):
            x = 0.1 * (i % 2)
            ranges = np.minimum((np.copysign(4, c) - x) / c, 3 / np.abs(s)).astype(np.float32)
            scan = myriad.Scan(i / 10, ranges, bearings[0], float(step))
            seconds.append(seconds_of(partial(localizer.update, scan, (x, 0, 0))))
        limit = 4096 * 1080 / self.rate
        yield Row("update, 4,096 particles, a room", "Python", float(np.median(seconds)), "look-ups", limit)
        # This leaves C++ little to do, so it bounds what Python adds.
        blind = partial(localizer.update, replace(scan, ranges=0 * ranges), (x, 0, 0))
        yield Row("update on a scan with no returns", "Python", best_of(blind, 1000))

    def preparation(self, work: str, drive: Drive, model: str = "field") -> Row:
        grid = myriad.read_ros_map(drive.map)
        settings = {"initial_pose": drive.start, "backend": self.bench.backend, "sensor": {"model": model}}
        seconds = seconds_of(lambda: myriad.Localizer(grid, settings))
        return Row(f"preparing {work}", "Python", seconds, figures={"ns_a_cell": 1e9 * seconds / grid.cells.size})

    def recordings(self, data: Path) -> Iterator[Row]:
        drives = {
            name: Drive(data / name / "map.yaml", data / name / f"{name}.clf.bz2", start, data / name / "reference.tum")
            for name, start in REAL_LOGS.items()
        }
        for name, drive in drives.items():
            yield self.whole(name, drive)
        for name, (map_, bag, start) in REAL_BAGS.items():
            yield self.whole(name, Drive(data / "bags" / map_, data / "bags" / bag, start))
        intel = drives["intel"]
        yield self.from_python("intel", intel)
        unpacking = seconds_of(lambda: bz2.decompress(intel.log.read_bytes()))
        yield Row("reading intel", "C++", seconds_of(intel.read), "bzip2", unpacking)
        for count in 100, 300, 1000, 3000, 10_000, 100_000:
            run = localize(self.bench, intel, particles=count)
            seconds, limit = run.updates.mean(), run.look_ups.mean() / self.rate
            figures = {"particles": count, "update_ms": 1000 * seconds} | run.errors
            yield Row(f"update, {count:,} particles, intel", "C++", seconds, "look-ups", limit, figures=figures)


def survey(bench: Bench) -> Iterator[Row]:
    sparse, usual, dense = simulate(bench, 60, 30), simulate(bench, 360, 105), simulate(bench, 2000, 30)
    best = localize(bench, dense, particles=100_000, duration=2)
    surveyor = Surveyor(bench, np.max(best.look_ups / best.updates))
    yield Row("a billion look-ups, at best", "C++", 1e9 / surveyor.rate)

    for count in 100, 4096, 100_000, 1_000_000, 16_000_000:
        yield surveyor.update("360 beams", usual, count)
    for count in 100, 4096, 1_000_000:
        yield surveyor.update("60 beams", sparse, count)
        yield surveyor.update("2,000 beams", dense, count)
    for count in 4096, 100_000:
        yield surveyor.update("beam model", usual, count, "beam")
    yield from surveyor.in_a_room()

    site = on_a_site(usual)
    for work, drive in ("a building", usual), ("a 500 m site", site):
        yield surveyor.preparation(work, drive)
        yield surveyor.search(work, drive)
        yield surveyor.whole(f"105 s in {work}", drive)
    yield surveyor.preparation("a building for the beam model", usual, "beam")
    yield surveyor.filmed(usual)
    long = simulate(bench, 360, 1050)
    yield surveyor.whole("1,050 s in a building", long)
    yield surveyor.from_python("1,050 s in a building", long)
    if bench.data:
        yield from surveyor.recordings(bench.data / "localization")
