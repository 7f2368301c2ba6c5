import gc
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import myriad
import numpy as np
import pytest


@pytest.fixture(scope="module")
def grid(robot):
    return myriad.read_ros_map(robot / "map.yaml")


@pytest.fixture(scope="module")
def log(robot):
    return list(myriad.LogReader(robot / "log.clf"))


@pytest.fixture
def settings(robot):
    return {"initial_pose": myriad.read_tum(robot / "truth.tum").poses[0], "particles": 3000, "backend": "cpu"}


@pytest.fixture
def localizer(grid, settings):
    return myriad.Localizer(grid, settings)


def compose(a, b):
    cos, sin = np.cos(a[2]), np.sin(a[2])
    return a[0] + cos * b[0] - sin * b[1], a[1] + sin * b[0] + cos * b[1], a[2] + b[2]


@pytest.mark.parametrize("extra", [{}, {"smooth": True, "start": 2, "duration": 5, "sensor": {"sigma": 0.1}}])
def test_a_config_gives_the_same_results_as_in_the_command(command, robot, grid, tmp_path, extra):
    config = {"map": str(robot / "map.yaml"), "log": str(robot / "log.clf"), "out": str(tmp_path)} | extra
    (tmp_path / "config.json").write_text(json.dumps(config))
    command("localize", tmp_path / "config.json")
    rows = np.genfromtxt(tmp_path / "estimates.csv", delimiter=",", names=True, dtype=None)

    for settings in (config, tmp_path / "summary.json"):
        localizer = myriad.Localizer(grid, settings)
        estimates = [localizer.update(*entry) for entry in myriad.LogReader(config["log"], settings)]
        poses = [estimate.map_from_base for estimate in estimates]
        np.testing.assert_allclose(poses, rows[["x", "y", "yaw"]].tolist(), rtol=0, atol=1e-6)
        np.testing.assert_allclose([each.covariance[0, 2] for each in estimates], rows["cov_x_yaw"], rtol=1e-4)
        for name in ("status", "particles", "updated"):
            assert [getattr(each, name) for each in estimates] == rows[name].tolist()
        for name, step in (("ess", 0.1), ("fit", 1e-3), ("through_walls", 1e-3)):
            np.testing.assert_allclose([getattr(each, name) for each in estimates], rows[name], rtol=0, atol=step)
        if extra:
            written = myriad.read_tum(tmp_path / "trajectory.tum")
            np.testing.assert_allclose(localizer.smoothed(all=True).poses, written.poses, rtol=0, atol=1e-5)


def test_events_arrive_under_their_names(grid, log, localizer):
    searcher = myriad.Localizer(grid, {"search": {"particles_per_update": 5000}})
    first = searcher.update(*log[0])
    assert (first.searching, first.relocated, first.odometry_jumped) == (True, False, False)
    scan, odometry = log[0]
    localizer.update(scan, odometry)
    assert localizer.update(scan, odometry + (50, 0, 0)).odometry_jumped


def test_a_robot_is_found_from_the_users_own_arrays():
    walls = np.ones((81, 121), bool)
    walls[1:-1, 1:-1] = False
    bearings = np.arange(360) * np.pi / 180 + 0.001
    x, y, yaw = 2.0, 1.0, 0.3  # From the middle of the corner cell, in a room of 6 by 4 m.
    cos, sin = np.cos(bearings + yaw), np.sin(bearings + yaw)
    ranges = np.minimum(np.where(cos > 0, 6 - x, -x) / cos, np.where(sin > 0, 4 - y, -y) / sin)
    localizer = myriad.Localizer(myriad.Map(walls, 0.05, (9.975, -0.025, 0)), {"initial_pose": [12.2, 0.9, 0.2]})
    estimate = localizer.update(myriad.Scan(0, ranges, 0.001, np.pi / 180), [0, 0, 0])
    np.testing.assert_allclose(estimate.map_from_base, (10 + x, y, yaw), atol=0.05)


def test_other_forms_of_the_same_numbers_give_the_same_pose(grid, log, settings):
    scan, odometry = pickle.loads(pickle.dumps(log[0]))
    ranges = scan.ranges
    unaligned = np.frombuffer(b"." + ranges.tobytes(), np.float32, offset=1)
    forms = (ranges, ranges.tolist(), ranges.astype(float), ranges.astype(">f4"), np.repeat(ranges, 2)[::2], unaligned)
    localizers = (myriad.Localizer(grid, settings) for _ in forms)
    estimates = [each.update(replace(scan, ranges=form), tuple(odometry)) for each, form in zip(localizers, forms)]
    assert len({tuple(estimate.map_from_base) for estimate in estimates}) == 1


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"ranges": np.ones((2, 3))}, myriad.InputError, r"scan.ranges has shape \(2, 3\); give .* shape \(any,\)"),
        ({"ranges": np.ones(3, complex)}, TypeError, "scan.ranges holds complex128; give real numbers"),
        ({"ranges": ["1", "2"]}, TypeError, "scan.ranges holds <U1; give real numbers"),
        ({"ranges": [[1], [2, 3]]}, TypeError, "scan.ranges cannot be read as an array"),
        ({"ranges": None}, TypeError, "scan.ranges is of type NoneType"),
        ({"ranges": np.ma.masked_less([1.0, 2.0], 2)}, TypeError, "masked"),
        ({"time": [1, 2]}, myriad.InputError, r"scan.time has shape \(2,\); give one number"),
        ({"sweep": (0, 0)}, myriad.InputError, r"scan.sweep has shape \(2,\); give an array of shape \(3,\)"),
        ({"lidar": 0.5}, TypeError, "scan.lidar is of type float; give integers"),
    ],
)
def test_a_wrong_array_is_refused_with_what_was_expected(localizer, log, change, error, message):
    with pytest.raises(error, match=message):
        localizer.update(replace(log[0][0], **change), log[0][1])


def test_wrong_arguments_are_named(grid, log, localizer):
    with pytest.raises(TypeError, match="scan is of type list; give a myriad.Scan"):
        localizer.update([1, 2], (0, 0, 0))
    with pytest.raises(myriad.InputError, match="odometry pose is not finite"):
        localizer.update(log[0][0], (np.nan, 0, 0))
    with pytest.raises(myriad.InputError, match="scan.lidar is 4294967296"):
        localizer.update(replace(log[0][0], lidar=1 << 32), log[0][1])
    with pytest.raises(myriad.InputError, match="map.cells holds 100; give 0 for free"):
        myriad.Localizer(replace(grid, cells=np.full((9, 9), 100)))
    with pytest.raises(TypeError, match="map.cells holds -1 to -1"):
        myriad.Localizer(replace(grid, cells=np.full((9, 9), -1)))
    with pytest.raises(myriad.InputError, match="at most 65536 a side"):
        myriad.Localizer(replace(grid, cells=np.ones((1, 70000), bool)))
    with pytest.raises(myriad.InputError, match="draws is -1"):
        localizer.cloud(-1)


@pytest.mark.parametrize("model", ["field", "beam"])
def test_wild_numbers_in_a_scan_are_refused_or_leave_a_finite_pose(grid, log, settings, model):
    quick = {"search.particles_per_update": 5000, "beam.table_megabytes": 4, "sensor.max_beams": 30}
    localizer = myriad.Localizer(grid, settings | quick | {"sensor.model": model})
    entries = iter(log)
    for wild in (np.nan, np.inf, -np.inf, 1e300, 1e30, -1e30, 1e-40):
        changes = dict.fromkeys(("time", "angle_min", "angle_increment", "range_min", "range_max"), wild)
        changes |= {"base_from_laser": [wild] * 3, "sweep": [wild] * 3, "ranges": [wild] * 90}
        for name, value in changes.items():
            scan, odometry = next(entries)
            scan = replace(scan, **{"range_max": np.inf, name: value})
            if np.isfinite(wild) or name.startswith("range"):
                assert np.isfinite(localizer.update(scan, odometry).map_from_base).all(), (name, wild)
            else:
                with pytest.raises(myriad.InputError, match=f"scan.{name} is not finite"):
                    localizer.update(scan, odometry)


def test_a_bad_setting_gets_the_commands_message(python, grid, tmp_path):
    for settings in ({"sensor": {"sigma": -1}}, {"partcles": 5}, {"backend": "gpu"}):
        (tmp_path / "bad.json").write_text(json.dumps(settings))
        with pytest.raises(myriad.InputError) as refusal:
            myriad.Localizer(grid, settings)
        assert python("-m", "myriad", "localize", tmp_path / "bad.json").stderr.decode().endswith(f"{refusal.value}\n")


def test_settings_may_hold_numpy_values_and_paths(grid, tmp_path):
    settings = {"particles": np.int32(1234), "smooth": np.True_, "sensor": {"sigma": np.float32(0.1)}, "out": tmp_path}
    localizer = myriad.Localizer(grid, settings | {"initial_pose": (np.float64(1), 1, 0), "backend": "cpu"})
    assert np.from_dlpack(localizer.particles().log2_weights).shape == (1234,)


def test_settings_that_json_cannot_hold_are_refused_by_name(grid):
    endless = {}
    endless["sensor"] = endless
    for settings, message in (
        ({"sensor": {"max_range": np.nan}}, 'sensor.max_range is "nan"'),
        ({"seed": 10**400}, "seed is"),
        ({"sensor": {"sigma": {0.1}}}, "sensor.sigma is of type set"),
        ({"backend": "\udcff"}, "backend is"),
        ({"log": "a\0b"}, "log holds a null byte"),
        (endless, "nested too deeply"),
    ):
        with pytest.raises(myriad.InputError, match=message):
            myriad.Localizer(grid, settings)
    with pytest.raises(TypeError, match="give a dict"):
        myriad.Localizer(grid, [1])


def test_particles_describe_the_belief(localizer, log):
    for scan, odometry in log[:20]:
        localizer.update(scan, odometry)
    estimate = localizer.update(replace(scan, ranges=[]), compose(odometry, (0.3, 0, 0)))
    particles = localizer.particles()
    x, y, yaw = (np.from_dlpack(particles.fields[name]) for name in ("x", "y", "yaw"))
    logs = np.from_dlpack(particles.log2_weights)
    poses = compose(compose(particles.map_from_grid, (x, y, yaw)), particles.motion)
    mean = np.average(poses[:2], axis=1, weights=np.exp2(logs - logs.max()))
    np.testing.assert_allclose(mean, estimate.map_from_base[:2], atol=0.01)
    np.testing.assert_allclose(mean, localizer.cloud(1000)[:, :2].mean(axis=0), atol=0.01)


def test_particles_are_not_copied_and_outlive_updates_and_the_filter(grid, settings, log):
    localizer = myriad.Localizer(grid, settings)
    x, again = (np.from_dlpack(localizer.particles().fields["x"]) for _ in range(2))
    assert np.shares_memory(x, again)
    assert not x.flags.writeable
    before = x.copy()
    for entry in log[:20]:
        localizer.update(*entry)
    del localizer, again
    gc.collect()
    myriad.Localizer(grid, settings | {"seed": 2}).update(*log[0])
    np.testing.assert_array_equal(x, before)


@pytest.mark.parametrize(("name", "address"), [("jax.numpy", "unsafe_buffer_pointer"), ("torch", "data_ptr")])
def test_other_frameworks_see_the_same_memory(localizer, name, address):
    framework = pytest.importorskip(name)
    field = localizer.particles().fields["yaw"]
    assert getattr(framework.from_dlpack(field), address)() == np.from_dlpack(field).ctypes.data


def test_threads_may_share_a_localizer_and_a_reader(robot, localizer, log):
    reader = myriad.LogReader(robot / "log.clf")

    def work(_):
        return [(localizer.update(*entry), localizer.particles(), entry[0].time)[2] for entry in reader]

    with ThreadPoolExecutor(4) as pool:
        times = [time for part in pool.map(work, range(4)) for time in part]
    assert sorted(times) == [scan.time for scan, _ in log]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_object_is_initialised_once_and_before_use(grid, localizer, log):
    with pytest.raises(TypeError):
        myriad.Localizer.__new__(myriad.Localizer).update(*log[0])
    with pytest.raises(TypeError):
        localizer.__init__(grid)
    assert localizer.update(*log[0]).updated


def test_a_real_robot_is_followed(data):
    folder = data / "localization/intel"
    reference = myriad.read_tum(folder / "reference.tum")
    localizer = myriad.Localizer(myriad.read_ros_map(folder / "map.yaml"))
    log = myriad.LogReader(folder / "intel.clf.bz2", {"duration": 200})
    poses = {round(scan.time, 3): localizer.update(scan, odometry).map_from_base for scan, odometry in log}
    pairs = [(poses.get(round(time, 3)), true) for time, true in zip(reference.times.tolist(), reference.poses)]
    errors = [np.linalg.norm(pose[:2] - true[:2]) for pose, true in pairs if pose is not None]
    assert len(errors) > 20
    assert np.median(errors) < 0.1


def test_a_bag_takes_its_settings(data):
    bag = next((data / "localization/bags/ros2_mcap_turtlebot3").rglob("*.mcap"))
    scan, _ = next(myriad.LogReader(bag, {"bag": {"scan_topics": "/scan", "mount": (-0.03, 0, 0)}}))
    assert scan.base_from_laser.tolist() == [-0.03, 0, 0]
    assert scan.angle_increment * len(scan.ranges) == pytest.approx(2 * np.pi, rel=0.02)
    with pytest.raises(myriad.InputError, match="names no_such_topic"):
        myriad.LogReader(bag, {"bag": {"scan_topics": "/no_such_topic"}})
