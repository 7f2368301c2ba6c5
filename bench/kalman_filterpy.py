"""Times FilterPy's Kalman filter on the problem of kalman.cpp, and runs that program beside it.

Usage: python3 bench/kalman_filterpy.py build/bench_kalman
"""

import math
import subprocess
import sys
import time

import numpy as np
from filterpy.kalman import KalmanFilter

STEPS = 10_000


def run_filterpy() -> tuple[float, float]:
    """Returns the CPU nanoseconds of a step, and the last x."""
    kalman = KalmanFilter(dim_x=4, dim_z=2)
    kalman.F = np.eye(4) + np.eye(4, k=2)
    kalman.Q = np.diag([0.25, 0.25, 0.125, 0.125]) ** 2
    kalman.H = np.eye(2, 4)
    kalman.R = 0.25 * np.eye(2)
    readings = [np.array([math.sin(0.1 * k), math.cos(0.1 * k)]) for k in range(STEPS)]
    start = time.thread_time_ns()
    for reading in readings:
        kalman.predict()
        kalman.update(reading)
    return (time.thread_time_ns() - start) / STEPS, float(kalman.x[0, 0])


def main() -> None:
    best: dict[str, tuple[float, float]] = {}
    for _ in range(7):
        results = {"FilterPy": run_filterpy()}
        for line in subprocess.check_output(sys.argv[1:2], text=True).splitlines():
            name, duration, last = line.split()
            results[name] = float(duration), float(last)
        best = {name: min(result, best.get(name, result)) for name, result in results.items()}
    for name, (nanoseconds, x) in best.items():
        print(f"{name:14}{nanoseconds:8.0f} ns a step {best['FilterPy'][0] / nanoseconds:6.1f} times  last x {x:.6f}")


if __name__ == "__main__":
    main()
