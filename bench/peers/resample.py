"""Times systematic resampling in myriad, in `particles`, and with NumPy's cumsum and searchsorted.

Usage: taskset -c 0 python3 bench/peers/resample.py
"""

import time
from collections.abc import Callable
from typing import Any

import myriad
import numpy as np
from numpy.typing import NDArray
from particles import resampling

Weights = NDArray[np.float64]


def with_numpy(weights: Weights) -> Any:
    return np.searchsorted(np.cumsum(weights), (np.arange(len(weights)) + 0.5) / len(weights))


CONTENDERS: dict[str, Callable[[Weights], Any]] = {
    "myriad": myriad.resample,
    "particles": resampling.systematic,
    "NumPy": with_numpy,
}

for size in 100, 10_000, 1_000_000:
    weights = np.random.default_rng(1).lognormal(0, 1, size)
    weights /= weights.sum()
    seconds: dict[str, list[float]] = {name: [] for name in CONTENDERS}
    for _ in range(101):
        for name, resample in CONTENDERS.items():
            start = time.process_time()
            resample(weights)
            seconds[name].append(time.process_time() - start)
    for name, taken in seconds.items():
        print(f"{size:>9,} weights  {name:<10} {1e6 * np.median(taken):9.1f} us")
