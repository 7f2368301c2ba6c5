"""The stochastic volatility filter as a careful user of each peer would write it.

Each takes the returns and a count, and gives a call that filters them and returns the log evidence. All resample
systematically at every step, and find the mean. A peer that is not installed raises ImportError.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

MU, RHO, SIGMA = -1.02, 0.9702, 0.178
START_SD = SIGMA / math.sqrt(1 - RHO * RHO)
LOG_TWO_PI = math.log(2 * math.pi)
Returns = NDArray[np.float64]


def with_particles(returns: Returns, count: int, backend: str) -> Callable[[], float]:
    import particles
    from particles import collectors, state_space_models

    bootstrap = state_space_models.Bootstrap(ssm=state_space_models.StochVol(mu=MU, rho=RHO, sigma=SIGMA), data=returns)

    def run() -> float:
        smc = particles.SMC(fk=bootstrap, N=count, resampling="systematic", ESSrmin=1, collect=[collectors.Moments()])
        smc.run()
        return float(smc.logLt)

    return run


def with_jax(returns: Returns, count: int, backend: str) -> Callable[[], float]:
    import jax
    import jax.numpy as jnp

    def step(x: Any, given: Any) -> Any:
        value, key = given
        move_key, draw_key = jax.random.split(key)
        x = MU + RHO * (x - MU) + SIGMA * jax.random.normal(move_key, x.shape)
        logs = -0.5 * (LOG_TWO_PI + x + value * value * jnp.exp(-x))
        total = jax.nn.logsumexp(logs)
        weights = jnp.exp(logs - total)
        # Counting offspring takes linear time, where searchsorted would take several times as long.
        ends = jnp.floor(count * jnp.cumsum(weights) + jax.random.uniform(draw_key)).astype(jnp.int32)
        ancestors = jnp.cumsum(jnp.zeros(count, jnp.int32).at[ends].add(1, mode="drop"))
        return x[jnp.minimum(ancestors, count - 1)], (total - math.log(count), weights @ x)

    @jax.jit
    def scan(values: Any) -> Any:
        start = MU + START_SD * jax.random.normal(jax.random.key(0), (count,))
        return jax.lax.scan(step, start, (values, jax.random.split(jax.random.key(1), len(values))))[1]

    values = jax.device_put(returns.astype(np.float32), jax.devices(backend)[0])
    compiled = scan.lower(values).compile()
    return lambda: float(np.sum(np.asarray(compiled(values)[0])))


def with_torch(returns: Returns, count: int, backend: str) -> Callable[[], float]:
    import torch

    def run() -> float:
        x = MU + START_SD * torch.randn(count, device=backend)
        evidence = torch.zeros((), device=backend)
        for value in returns.tolist():
            x = MU + RHO * (x - MU) + SIGMA * torch.randn_like(x)
            logs = -0.5 * (LOG_TWO_PI + x + value * value * torch.exp(-x))
            total = torch.logsumexp(logs, 0)
            weights = torch.exp(logs - total)
            evidence += total - math.log(count)
            weights @ x
            ends = (count * weights.cumsum(0) + np.random.random()).long().clamp_(max=count)
            x = x[torch.bincount(ends, minlength=count)[:count].cumsum(0).clamp_(max=count - 1)]
        return float(evidence)

    return run


PEERS = {"JAX": with_jax, "PyTorch": with_torch, "particles": with_particles}
