"""Times `particles` and JAX on the problem of volatility.cpp, and runs that program beside them.

All resample systematically at every step, and find the mean and the evidence.

Usage: taskset -c 0 python3 bench/peers/volatility.py build/bench_volatility gbp_usd.csv
"""

import functools
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import particles
from numpy.typing import NDArray
from particles import collectors, state_space_models

COUNT, MU, RHO, SIGMA = 100_000, -1.02, 0.9702, 0.178
Returns: TypeAlias = NDArray[np.float64]


def with_particles(returns: Returns) -> float:
    model = state_space_models.StochVol(mu=MU, rho=RHO, sigma=SIGMA)
    bootstrap = state_space_models.Bootstrap(ssm=model, data=returns)
    run = particles.SMC(fk=bootstrap, N=COUNT, resampling="systematic", ESSrmin=1, collect=[collectors.Moments()])
    run.run()
    return float(run.logLt)


def jax_step(x: jax.Array, given: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, tuple[jax.Array, jax.Array]]:
    value, key = given
    move_key, draw_key = jax.random.split(key)
    x = MU + RHO * (x - MU) + SIGMA * jax.random.normal(move_key, x.shape)
    logs = -0.5 * (jnp.log(2 * jnp.pi) + x + value * value * jnp.exp(-x))
    total = jax.nn.logsumexp(logs)
    weights = jnp.exp(logs - total)
    # Counting offspring takes linear time, where searchsorted would take several times as long.
    ends = jnp.floor(COUNT * jnp.cumsum(weights) + jax.random.uniform(draw_key)).astype(jnp.int32)
    ancestors = jnp.cumsum(jnp.zeros(COUNT, jnp.int32).at[ends].add(1, mode="drop"))
    return x[jnp.minimum(ancestors, COUNT - 1)], (total - jnp.log(COUNT), weights @ x)


@jax.jit
def jax_filter(returns: jax.Array) -> tuple[jax.Array, jax.Array]:
    start = MU + SIGMA / np.sqrt(1 - RHO * RHO) * jax.random.normal(jax.random.key(0), (COUNT,))
    return jax.lax.scan(jax_step, start, (returns, jax.random.split(jax.random.key(1), len(returns))))[1]


def with_jax(returns: Returns) -> float:
    return float(jax_filter(jnp.asarray(returns))[0].sum())


def timed(run: Callable[[Returns], float], returns: Returns) -> tuple[float, float]:
    start = time.process_time()
    evidence = run(returns)
    return time.process_time() - start, evidence


def myriad(returns: Returns) -> tuple[float, float]:
    seconds, evidence = subprocess.check_output(sys.argv[1:2], input=" ".join(map(str, returns)), text=True).split()
    return float(seconds), float(evidence)


def main() -> None:
    returns = 100 * np.diff(np.log(np.loadtxt(sys.argv[2], delimiter=",", skiprows=1, usecols=1)))
    runs: dict[str, Callable[[Returns], tuple[float, float]]] = {
        "myriad": myriad,
        "particles": functools.partial(timed, with_particles),
        "JAX": functools.partial(timed, with_jax),
    }
    # The best of three leaves out the peers' compiling.
    best = {name: min(run(returns) for _ in range(3)) for name, run in runs.items()}
    for name, (seconds, evidence) in best.items():
        ratio = seconds / best["myriad"][0]
        print(f"{name:10}{1000 * seconds / len(returns):7.2f} ms a step {ratio:6.1f} times  evidence {evidence:.2f}")


if __name__ == "__main__":
    main()
