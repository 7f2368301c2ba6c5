"""Whole runs of the body tracker, beside decoding alone plus their poses at the best rate of scoring."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import myriad

from .measure import Bench, Row, seconds_of

LIMIT = "decoding and scoring"
VIDEOS, KEYPOINTS = ("videos", "backgrounds"), ("keypoints",)


@dataclass
class Take:
    """A folder with a calibration, a reference, and some evidence."""

    bench: Bench
    folder: Path
    evidence: tuple[str, ...]
    fps: float | None = None

    @property
    def settings(self) -> dict[str, Any]:
        files = {name: self.folder / name for name in self.evidence}
        files |= {"calibration": self.folder / "calibration.toml", "reference": next(self.folder.glob("reference.*"))}
        return {key: str(file) for key, file in files.items()} | {"fps": self.fps, "backend": self.bench.backend}

    def command(self, **more: object) -> tuple[float, dict[str, Any]]:
        (self.bench.folder / "config.json").write_text(json.dumps(self.settings | more))
        return self.bench.job("track", "config.json")

    def python(self) -> None:
        recording = myriad.Recording(self.settings)
        tracker = myriad.BodyTracker(recording.studio, self.settings)
        for time, views in recording:
            tracker.update(time, views)
        tracker.motion()

    def decoding(self) -> float:
        recording = myriad.Recording(self.settings)
        return seconds_of(lambda: all(recording))

    def poses_a_second(self) -> float:
        """On the CPU, what one thread scores, times the cores."""
        rate: float = self.command(threads=1, duration=0.2)[1]["timings"]["poses_per_second"]
        return rate * len(os.sched_getaffinity(0)) if self.bench.backend == "cpu" else rate

    def rows(self, name: str, python: bool = False, video: bool = False) -> Iterator[Row]:
        seconds, summary = self.command()
        timings, work = summary["timings"], f"{name}, {summary['frames']} frames"
        decoding, scoring = self.decoding(), timings["poses"] / self.poses_a_second()
        reads = 2 if self.evidence == ("videos",) else 1  # The backgrounds take a read of their own.
        limit = reads * decoding + scoring
        figures = {
            "error_mm": 1000 * summary["error"]["mean"],
            "frames_per_second": timings["frames_per_second"],
            "poses_per_second": timings["poses_per_second"],
        }
        yield Row(work, "C++", timings["total_seconds"], LIMIT, limit, figures=figures)
        yield Row(work, "command", seconds, LIMIT, limit)
        if python:
            yield Row(work, "Python", seconds_of(self.python), LIMIT, limit)
        if video:
            yield Row(f"{work}, --video", "command", self.command(video=True)[0], LIMIT, limit + decoding)


def simulated(bench: Bench, name: str, **settings: object) -> Path:
    """Part of the generated handstand, unless `bvh` names a clip."""
    (bench.folder / "config.json").write_text(json.dumps({"seed": 23, "out": name} | settings))
    bench.command("simulate", "track", "config.json")
    return bench.folder / name


def survey(bench: Bench) -> Iterator[Row]:
    folder = simulated(bench, "four", first_frame=40, last_frame=220, keypoints=True)
    yield from Take(bench, folder, VIDEOS).rows("4 VGA videos", python=True, video=True)
    yield from Take(bench, folder, KEYPOINTS, 60).rows("4 cameras' keypoints", python=True)

    folder = simulated(bench, "sixteen", first_frame=100, last_frame=140, cameras=16, keypoints=True)
    yield from Take(bench, folder, VIDEOS).rows("16 VGA videos")
    yield from Take(bench, folder, KEYPOINTS, 60).rows("16 cameras' keypoints")

    folder = simulated(bench, "large", first_frame=100, last_frame=130, cameras=2, width=3840, height=2160)
    yield from Take(bench, folder, VIDEOS).rows("2 4K videos", python=True)

    folder = simulated(bench, "long", cameras=3, fps=120, width=480, height=360)
    yield from Take(bench, folder, VIDEOS).rows("3 small videos")

    if bench.data is None:
        return
    body = bench.data / "body"
    folder = simulated(bench, "crossing", bvh=str(body / "bvh/cmu/run.bvh"), cameras=3, width=1280, height=720)
    yield from Take(bench, folder, ("videos",)).rows("3 720p videos with no backgrounds")
    for name in "balance", "walk":
        yield from Take(bench, body / name, VIDEOS).rows(f"{name}, videos", python=name == "balance")
        yield from Take(bench, body / name, KEYPOINTS).rows(f"{name}, keypoints")
