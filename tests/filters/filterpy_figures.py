"""Prints FilterPy's answer to the problem of `Rover` in models.hpp, with Jacobians derived by hand."""

import math

import numpy as np
from filterpy.kalman import ExtendedKalmanFilter
from numpy.typing import NDArray

Array = NDArray[np.float64]
READINGS = [(4.25, -2.0), (5.0, -2.75), (5.875, 3.125), (7.0, -3.125), (7.75, 2.5)]


def expect(state: Array) -> Array:
    dx, dy = 3 - state[0], 2 - state[1]
    return np.array([math.hypot(dx, dy), math.atan2(dy, dx) - state[2]])


def slopes(state: Array) -> Array:
    dx, dy = 3 - state[0], 2 - state[1]
    r = math.hypot(dx, dy)
    return np.array([[-dx / r, -dy / r, 0], [dy / r**2, -dx / r**2, -1]])


def miss(reading: Array, expected: Array) -> Array:
    return np.array([reading[0] - expected[0], math.remainder(reading[1] - expected[1], math.tau)])


ekf = ExtendedKalmanFilter(3, 2)
ekf.x, ekf.P, ekf.R = np.array([0, 0, 2.75]), np.diag([0.5, 0.5, 0.25]) ** 2, np.diag([0.25, 0.125]) ** 2
evidence = 0.0
for reading in READINGS:
    c, s = math.cos(ekf.x[2]), math.sin(ekf.x[2])
    moved = ekf.x + np.array([c, s, 0.25])
    by_noise = np.array([[0.125 * c, 0], [0.125 * s, 0], [0, 0.0625]])
    ekf.F, ekf.Q = np.array([[1, 0, -s], [0, 1, c], [0, 0, 1]]), by_noise @ by_noise.T
    ekf.predict()
    ekf.x = moved
    ekf.update(np.array(reading), slopes, expect, residual=miss)
    evidence += ekf.log_likelihood
np.set_printoptions(precision=9)
print(ekf.x[:2], math.remainder(ekf.x[2], math.tau), ekf.P, evidence, sep="\n")
