"""What the parts of the survey share: a row of results, and ways to time things."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass
class Row:
    """One piece of work through one interface. All its times are for the same amount of work."""

    work: str
    interface: Literal["C++", "command", "Python"]
    seconds: float
    limit: str = ""  # What bounds it, such as "decoding".
    limit_seconds: float | None = None
    peers: dict[str, float] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)  # Whatever else was measured, such as an error.

    @property
    def gap(self) -> float | None:
        return self.seconds / self.limit_seconds if self.limit_seconds else None


@dataclass
class Bench:
    """Where the survey runs."""

    folder: Path  # For inputs and results; it goes afterwards.
    backend: str
    data: Path | None  # The real recordings.

    def command(self, *arguments: object) -> float:
        """Runs `myriad`, and returns the seconds from its start to its exit."""
        line = [sys.executable, "-m", "myriad", *map(str, arguments), "--quiet"]
        return seconds_of(lambda: subprocess.run(line, cwd=self.folder, check=True, stderr=subprocess.PIPE))

    def job(self, *arguments: object) -> tuple[float, dict[str, Any]]:
        """The same for a command that takes a back end and writes a summary, which it returns too."""
        seconds = self.command(*arguments, "--backend", self.backend, "--out", "result")
        return seconds, json.loads((self.folder / "result/summary.json").read_text())


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(work: Callable[[], object], rounds: int = 3) -> float:
    return min(seconds_of(work) for _ in range(rounds))
