"""The engine, the resampler and the Kalman filter, beside memory bandwidth and the peers that are installed."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import myriad
import numpy as np

from .measure import Bench, Row, best_of
from .peers import MU, PEERS, RHO, SIGMA

COUNTS = [100, 1000, 10_000, 100_000, 1_000_000, 16_000_000, 100_000_000]


def bytes_a_second() -> float:
    """Read and written, by a copy on every core."""
    cores = len(os.sched_getaffinity(0))
    source, target = np.ones((2, cores, (1 << 29) // cores), np.uint8)
    with ThreadPoolExecutor(cores) as pool:
        return 2 * source.nbytes / best_of(lambda: list(pool.map(np.copyto, target, source)), 5)


def steps(bench: Bench) -> Iterator[Row]:
    # A step reads 3 fields and a sum, and writes them and a weight. Smaller clouds stay in the cache.
    a_particle = 36 / bytes_a_second() if bench.backend == "cpu" else None
    _, summary = bench.job("bench", "engine", "--particles", ",".join(map(str, COUNTS)))
    for count in COUNTS:
        times = {t["filter"]: t["ms"] / 1000 for t in summary["engine"]["timings"] if t["particles"] == count}
        baseline = next(name for name in times if "baseline" in name)
        ours = [name for name in times if "myriad" in name and "filters" not in name][-1]
        limit = a_particle * count if a_particle and count >= 1_000_000 else None
        yield Row(f"3-D step, {count:,} particles", "C++", times[ours], "memory", limit, {baseline: times[baseline]})


def volatility(bench: Bench, count: int) -> Iterator[Row]:
    random = np.random.default_rng(count)
    returns = random.normal(0, 0.6, int(np.clip(2e7 / count, 3, 2000)))
    settings = {
        "model": "volatility",
        "volatility": {"mu": MU, "rho": RHO, "sigma": SIGMA},
        "particles": count,
        "resampling": {"below": 1},
        "backend": bench.backend,
    }
    evidence = myriad.filter_series(settings, returns).log_evidence[-1]
    rounds = 3 if count <= 1_000_000 else 2
    peers = {}
    for name, prepare in PEERS.items():
        if name == "particles" and count > 16_000_000:  # It would take 10 GB, and minutes.
            continue
        with contextlib.suppress(ImportError):
            run = prepare(returns, count, bench.backend)
            answers: list[float] = []
            peers[name] = best_of(lambda: answers.append(run()), rounds) / len(returns)  # noqa: B023
            if abs(answers[-1] - evidence) > 0.05 + 5 * np.sqrt(len(returns) / count):
                raise RuntimeError(f"with {count} particles, {name} finds {answers[-1]} and myriad {evidence}")

    def step_by_step() -> None:
        stepper = myriad.Filter(settings)
        for value in returns:
            stepper.step(value)

    work = f"volatility step, {count:,} particles"
    whole = best_of(lambda: myriad.filter_series(settings, returns), rounds)
    yield Row(work, "Python", whole / len(returns), peers=peers, figures={"particles": count})
    if count <= 10_000:
        yield Row(f"{work}, a call each", "Python", best_of(step_by_step) / len(returns), peers=peers)


def resampling(count: int) -> Row:
    weights = np.random.default_rng(1).lognormal(0, 1, count)
    weights /= weights.sum()
    calls = max(1, 100_000 // count)

    def a_call(resample: Callable[..., object]) -> float:
        return best_of(lambda: [resample(weights) for _ in range(calls)], 5) / calls

    peers = {"NumPy": a_call(lambda w: np.searchsorted(np.cumsum(w), (np.arange(count) + 0.5) / count))}
    with contextlib.suppress(ImportError):
        from particles.resampling import systematic

        peers["particles"] = a_call(systematic)
    return Row(f"resampling {count:,} weights", "Python", a_call(myriad.resample), peers=peers)


def kalman(states: int) -> Iterator[Row]:
    seen = states // 2
    linear = {
        "start_mean": np.zeros(states),
        "start_covariance": np.eye(states),
        "transition": np.eye(states) + np.eye(states, k=seen),
        "process_noise": 0.05 * np.eye(states),
        "sensor": np.eye(seen, states),
        "reading_noise": 0.25 * np.eye(seen),
    }
    readings = np.sin(0.1 * np.arange(5000)[:, None] + np.arange(seen))
    settings = {"model": "linear", "method": "kalman", "linear": linear}

    def step_by_step() -> None:
        stepper = myriad.Filter(settings)
        for reading in readings:
            stepper.step(reading)

    def with_filterpy() -> None:
        from filterpy.kalman import KalmanFilter

        peer = KalmanFilter(dim_x=states, dim_z=seen)
        peer.F, peer.Q, peer.H, peer.R = (linear[key] for key in list(linear)[2:])
        for reading in readings:
            peer.predict()
            peer.update(reading)

    peers = {}
    with contextlib.suppress(ImportError):
        peers["FilterPy"] = best_of(with_filterpy) / len(readings)
    work = f"Kalman step, {states} states"
    yield Row(work, "Python", best_of(partial(myriad.filter_series, settings, readings)) / len(readings), peers=peers)
    yield Row(f"{work}, a call each", "Python", best_of(step_by_step) / len(readings), peers=peers)


def survey(bench: Bench) -> Iterator[Row]:
    yield from steps(bench)
    for count in COUNTS:
        yield from volatility(bench, count)
    for count in 100, 10_000, 1_000_000, 16_000_000:
        yield resampling(count)
    for states in 4, 32:
        yield from kalman(states)
