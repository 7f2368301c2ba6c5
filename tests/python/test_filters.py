import csv
import gc
import json
import os
import signal
import threading
from pathlib import Path

import myriad
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

CONFIGS = Path(__file__).parents[2] / "configs"
METHODS = ["particle", "kalman", "extended", "information", "grid"]
NILE_GRID = {"low": [0], "high": [2000], "spacing": [10]}
FLOWS = [1120, 1160, np.nan, 1210, 1160, 813]


def config(name, **changes):
    return json.loads((CONFIGS / f"{name}.json").read_text()) | changes


def columns(file, *titles):
    words = {"": np.nan, "off": 0, "on": 1, "none": -1}
    rows = csv.DictReader(file.read_text().splitlines())
    return np.array([[words.get(row[title], row[title]) for title in titles] for row in rows], float)


def drive(*titles):
    return columns(CONFIGS / "warehouse.csv", *titles), columns(CONFIGS / "warehouse.csv", "dx", "dy")


@pytest.mark.parametrize("method", METHODS[1:])
def test_the_beacon_has_its_closed_form_answer(method):
    run = myriad.filter_series(config("beacon", method=method, smooth=True), [np.nan, 0.8], [np.nan, 1])
    assert_allclose([run.mean[1, 0], run.sd[1, 0], run.log_evidence[1]], [4.204341, 0.019687, 0.496636], atol=1e-6)
    assert_allclose([run.smoothed_mean[0, 0], run.smoothed_sd[0, 0]], [3.231473, 0.047414], atol=1e-6)
    assert (run.fields, run.warnings, run.learnt) == (["x"], [], {})


def test_the_beacons_particles_hold_the_posterior_and_outlive_the_filter():
    robot = myriad.Filter(config("beacon", backend="cpu", smooth=True))
    robot.step()
    belief = robot.step(0.8, control=1)
    error = 5 * 0.019687 / np.sqrt(belief.ess)
    assert belief.mean == pytest.approx([4.204341], abs=error)
    assert robot.smoothed(1).mean == pytest.approx([3.231473], abs=4 * error)

    cloud = robot.particles()
    assert list(cloud.fields) == robot.fields == ["x"]
    x, log2_weights = np.from_dlpack(cloud.fields["x"]), np.from_dlpack(cloud.log2_weights)
    for _ in range(30):
        robot.step(control=1)
    del robot, cloud
    gc.collect()
    assert np.average(x, weights=np.exp2(log2_weights, dtype=float)) == pytest.approx(belief.mean[0], abs=1e-5)


def test_the_warehouse_has_its_known_belief():
    run = myriad.filter_series(config("warehouse", method="grid"), *drive("proximity"))
    assert_allclose([run.mean[-1], run.sd[-1]], [[49.778304, 29.532087], [6.711127, 5.120470]], atol=1e-5)
    assert run.log_evidence[-1] == pytest.approx(-5.844888, abs=1e-5)
    assert run.smoothed_mean is None


def test_the_nile_has_its_known_evidence_and_variances(data):
    flows = columns(data / "series/nile.csv", "flow")[:, 0]
    run = myriad.filter_series(config("nile", smooth=True), flows)
    found = [run.log_evidence[-1], run.smoothed_mean[0, 0], run.last_covariance[0, 0]]
    assert_allclose(found, [-639.300724, 1107.3402, 4032.1579], atol=1e-4, rtol=0)
    learnt = myriad.filter_series(config("nile", learn=True), flows).learnt
    assert_allclose([learnt["reading_noise"], learnt["process_noise"]], [[[15114.97]], [[1456.82]]], atol=0.005)


def test_the_exchange_rates_have_their_known_evidence(data):
    prices = columns(data / "series/gbp_usd.csv", "gbp_per_usd")
    run = myriad.filter_series(config("volatility", particles=10_000), prices)
    assert run.mean.shape == (750, 1)
    assert run.log_evidence[-1] == pytest.approx(-492.454243, abs=5 * 0.11)


def test_learning_from_true_states_is_numpys_least_squares():
    random = np.random.default_rng(1)
    states = random.normal(size=(200, 2))
    readings = states @ [[10, 30, 50], [20, 40, 60]] + random.normal(size=(200, 3))
    linear = {"start_mean": [0, 0], "sensor": np.ones((3, 2)), "reading_noise": np.eye(3)}
    linear |= dict.fromkeys(["start_covariance", "transition", "process_noise"], np.eye(2))
    settings = {"model": "linear", "method": "kalman", "learn": True, "linear": linear}
    learnt = myriad.filter_series(settings, readings, states=states).learnt
    assert_allclose(learnt["sensor"], np.linalg.lstsq(states, readings)[0].T)
    assert_allclose(learnt["transition"], np.linalg.lstsq(states[:-1], states[1:])[0].T)


@pytest.mark.parametrize("method", METHODS)
def test_arrays_and_files_give_the_commands_numbers(method, command, tmp_path):
    settings = config("warehouse_gps", method=method, data=str(CONFIGS / "warehouse.csv"), lag=3, particles=20_000)
    settings["warehouse"]["gps_sd"] = 100
    (tmp_path / "config.json").write_text(json.dumps(settings))
    command("filter", tmp_path / "config.json", "--out", tmp_path)
    written = np.loadtxt(tmp_path / "estimates.csv", delimiter=",", skiprows=1)[:, 1:]
    for run in (
        myriad.filter_series(settings, *drive("gps_x", "gps_y")),
        myriad.filter_series(tmp_path / "summary.json"),
    ):
        table = np.column_stack([run.mean, run.sd, run.smoothed_mean, run.smoothed_sd, run.log_evidence])
        assert_allclose(table, written, rtol=1e-11)


@pytest.mark.parametrize("method", METHODS)
def test_steps_give_the_whole_series(method):
    settings = config("nile", method=method, grid=NILE_GRID, smooth=True)
    run, river = myriad.filter_series(settings, FLOWS), myriad.Filter(settings)
    assert_array_equal([river.step(flow).mean for flow in FLOWS], run.mean)
    assert river.estimate().log_evidence == run.log_evidence[-1]
    assert_array_equal(river.smoothed(4).mean, run.smoothed_mean[1])


def test_the_first_price_is_no_step():
    prices, market = [0.60, 0.61, np.nan, 0.62, 0.615], myriad.Filter(config("volatility"))
    means = [market.step(price).mean for price in prices]
    assert_array_equal(means[1:], myriad.filter_series(config("volatility"), prices).mean)


def test_a_first_control_earns_a_warning():
    with pytest.warns(RuntimeWarning, match="row 0: the prior is for this row"):
        myriad.Filter(config("beacon", method="kalman")).step(0.8, 1)
    with pytest.warns(RuntimeWarning):
        run = myriad.filter_series(config("beacon", method="kalman"), [0.8], [1])
    assert "control is not used" in run.warnings[0]


@pytest.mark.parametrize(
    ("name", "arrays", "message"),
    [
        ("nile", [], "readings is missing"),
        ("nile", [[]], "readings is empty"),
        ("nile", [np.ones((3, 2))], "readings is 3 x 2; give 3 x 1"),
        ("nile", [np.ones((3, 0))], "readings is 3 x 0; give 3 x 1"),
        ("nile", [np.ones((3, 1, 1))], r"shape \(3, 1, 1\)"),
        ("nile", [["a"]], "give real numbers"),
        ("nile", [np.ma.masked_equal([1.0, 2.0], 2)], "masked entries"),
        ("nile", [[1, np.inf]], r"row 1: reading\[0\] is inf"),
        ("nile", [[1], [1]], "controls is 1 x 1, and the model has none"),
        ("nile", [[1], None, [1]], "set learn"),
        ("beacon", [[1, 1]], "controls is missing; give 2 x 1"),
        ("beacon", [[1, 1], [0]], "controls is 1 x 1; give 2 x 1"),
        ("beacon", [[1, 1], [0, np.nan]], r"row 1: control\[0\] is empty"),
        ("volatility", [[1]], "one price"),
        ("volatility", [[1, -1]], "row 1: .* must be above 0"),
        ("warehouse", [[2], [[0, 0]]], r"on \(1\) or off \(0\)"),
    ],
)
def test_a_bad_series_is_refused_with_its_cause(name, arrays, message):
    with pytest.raises((myriad.InputError, TypeError), match=message):
        myriad.filter_series(config(name), *arrays)


def test_a_bad_call_is_refused_and_changes_nothing():
    robot = myriad.Filter(config("beacon", method="kalman"))
    robot.step()
    for call, message in [
        (lambda: robot.step([1, 2], 1), "reading has 2 items; give 1"),
        (lambda: robot.step(0.8), "control has 0 items; give 1"),
        (lambda: robot.step(np.inf, 1), r"reading\[0\] is inf"),
        (lambda: robot.step(0.8, np.nan), r"control\[0\] is empty"),
        (lambda: robot.smoothed(1), "smooth is not set"),
        (robot.particles, "kalman, which has no particles"),
        (lambda: myriad.Filter(config("nile", smooth=True)).smoothed(1), "0 steps back, not 1"),
        (lambda: myriad.Filter(config("nile", learn=True)), "learn takes a whole series"),
        (lambda: myriad.Filter(config("nile", method="grid")), "give grid.low, grid.high and grid.spacing"),
        (lambda: myriad.Filter({}), "model is not set"),
    ]:
        with pytest.raises(myriad.InputError, match=message):
            call()
    assert robot.step(0.8, 1).mean == pytest.approx([4.204341], abs=1e-6)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("huge", [1e20, -1e39, 1e160, 1.7e308])
def test_huge_numbers_give_finite_means_or_a_refusal(method, huge):
    for name, size in ("beacon", 1), ("warehouse_gps", 2):
        ones = np.ones((4, size))
        for readings, controls in (huge * ones, ones), (ones, huge * ones):
            try:
                run = myriad.filter_series(config(name, method=method, particles=100, smooth=True), readings, controls)
            except myriad.InputError:
                continue
            assert np.isfinite(run.mean).all()


@pytest.mark.parametrize(
    "changes", [{"method": "particle"}, {"learn": True, "learning": {"rounds": 10**6, "tolerance": 0}}]
)
def test_another_thread_can_interrupt_a_long_series(changes):
    flows = np.random.default_rng(1).normal(1000, 100, 200_000 if "method" in changes else 5000)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        myriad.filter_series(config("nile", **changes), flows)
