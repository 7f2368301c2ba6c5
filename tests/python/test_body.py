import json
from dataclasses import replace

import myriad
import numpy as np
import pytest

QUICK = {"particles": 512, "layers": 3, "duration": 0.3}


@pytest.fixture(scope="module")
def settings(studio):
    inputs = {name: studio / name for name in ("videos", "backgrounds", "masks", "keypoints")}
    return QUICK | inputs | {"calibration": studio / "calibration.toml"}


@pytest.fixture(scope="module")
def frames(settings):
    return list(myriad.Recording(settings))


@pytest.fixture(scope="module")
def rig(studio):
    return myriad.read_calibration(studio / "calibration.toml")


def test_a_config_gives_the_same_joints_as_in_the_command(command, settings, tmp_path):
    config = {key: value for key, value in settings.items() if key not in ("masks", "keypoints")} | {"out": tmp_path}
    (tmp_path / "config.json").write_text(json.dumps(config, default=str))
    command("track", tmp_path / "config.json")

    recording = myriad.Recording(config)
    tracker = myriad.BodyTracker(recording.studio, config)
    estimates = [tracker.update(*frame) for frame in recording]
    motion, written = tracker.motion(), myriad.read_joints(tmp_path / "joints.csv")
    assert motion.names == written.names == tracker.names
    np.testing.assert_allclose(motion.positions, written.positions, rtol=0, atol=1e-4)
    np.testing.assert_allclose(motion.times, np.arange(5) / 15)
    assert motion.agreement.shape == (5, 4)
    assert np.linalg.norm(estimates[-1].joints - motion.positions[-1], axis=1).mean() < 0.05

    clip = myriad.read_bvh(tmp_path / "motion.bvh")
    heights = clip.positions[:, [clip.names.index(name) for name in motion.names], 1] / 100
    np.testing.assert_allclose(heights, motion.positions[..., 2], atol=1e-3)


def test_rotations_and_offsets_give_the_positions(tmp_path):
    (tmp_path / "arm.bvh").write_text(
        "HIERARCHY\nROOT arm\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 2 0 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0 0 0 0\n0 0 1 90 0 0\n"
    )
    clip = myriad.read_bvh(tmp_path / "arm.bvh")
    assert (clip.names, clip.parents.tolist(), clip.times.tolist()) == (["arm", "arm_end"], [-1, 0], [0, 0.5])
    np.testing.assert_allclose(clip.offsets[1], (2, 0, 0))
    np.testing.assert_allclose(clip.rotations[1, 0], (0, 0, 0.5**0.5, 0.5**0.5), atol=1e-9)
    np.testing.assert_allclose(clip.positions[:, 1], [(2, 0, 0), (0, 2, 1)], atol=1e-9)


def test_a_camera_projects_the_true_joints_onto_its_mask_and_keypoints(studio, rig, frames):
    truth = myriad.read_joints(studio / "reference.csv")
    knee = truth.positions[0, truth.names.index("left_knee")]
    misses = []
    for camera, view in zip(rig.cameras, frames[0][1], strict=True):
        pixel = camera.matrix @ (camera.camera_from_world @ [*knee, 1])[:3]
        x, y = pixel[:2] / pixel[2]
        assert view.image.shape == (camera.height, camera.width, 3)
        assert view.mask[round(y), round(x)] > 127
        misses.append(np.linalg.norm(view.people[0, myriad.landmark_names().index("left_knee"), :2] - (x, y)))
    assert np.median(misses) < 5
    file = min((studio / "keypoints" / rig.cameras[0].name).iterdir())
    np.testing.assert_array_equal(myriad.read_openpose(file), frames[0][1][0].people)


@pytest.mark.parametrize(
    "own",
    [
        lambda view: myriad.View(mask=view.mask > 127),
        lambda view: myriad.View(mask=(view.mask > 127).astype(np.uint8)),
        lambda view: myriad.View(np.asfortranarray(view.image), (view.mask > 127).astype(int)),
        lambda view: myriad.View(people=view.people.tolist()),
    ],
)
def test_a_person_is_found_from_the_users_own_arrays(studio, rig, frames, own):
    tracker = myriad.BodyTracker(rig, QUICK)
    for time, views in frames:
        estimate = tracker.update(time, [own(view) for view in views])
    truth = myriad.read_joints(studio / "reference.csv")
    pelvis = truth.positions[len(frames) - 1, truth.names.index("pelvis")]
    assert np.linalg.norm(estimate.joints[tracker.names.index("pelvis")] - pelvis) < 0.15


def test_nobody_in_view_is_an_outcome_until_the_motion_is_asked_for(rig):
    tracker = myriad.BodyTracker(rig, QUICK)
    estimate = tracker.update(0, [myriad.View()] * 4)
    assert (estimate.status, estimate.joints.shape) == ("lost", (0, 3))
    with pytest.raises(myriad.InputError):
        tracker.motion()


@pytest.mark.parametrize(
    ("view", "error", "message"),
    [
        (myriad.View(np.zeros((240, 320), np.uint8)), myriad.InputError, r"\(240, 320\); give .* \(any, any, 3\)"),
        (myriad.View(np.zeros((240, 320, 3))), TypeError, r"views\[0\].image holds float64; give integers"),
        (myriad.View(mask=np.zeros((320, 240), bool)), myriad.InputError, "240x320, but it was calibrated at 320x240"),
        (myriad.View(people=np.zeros((1, 17, 3))), myriad.InputError, r"\(1, 17, 3\); give .* \(any, 24, 3\)"),
        (myriad.View(people=np.full((1, 24, 3), np.nan)), myriad.InputError, "a keypoint needs a place"),
        (np.zeros((240, 320, 3), np.uint8), TypeError, "give a myriad.View"),
    ],
)
def test_a_wrong_view_is_refused_with_what_was_expected(rig, view, error, message):
    with pytest.raises(error, match=message):
        myriad.BodyTracker(rig, QUICK).update(0, [view] * 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"width": 2**40}, r"cameras\[0\].width is"),
        ({"matrix": np.full((3, 3), np.nan)}, "focal lengths"),
        ({"camera_from_world": np.zeros((4, 4))}, "a rotation and a translation"),
        ({"distortion": [np.inf] * 5}, "distortion is not finite"),
        ({"distortion": [0.1] * 14}, "has 14 terms; give 4, 5 or 8"),
        ({"distortion": np.zeros((2, 2))}, r"has shape \(2, 2\)"),
    ],
)
def test_a_wrong_camera_is_refused(rig, change, message):
    with pytest.raises(myriad.InputError, match=message):
        myriad.BodyTracker(replace(rig, cameras=[replace(camera, **change) for camera in rig.cameras]))


@pytest.mark.parametrize("shape", [(4, 1), (5, 1), (8, 1), (1, 4), (1, 5), (1, 14)])
def test_distortion_may_have_the_shapes_that_opencv_gives(rig, frames, shape):
    def joints(distortion):
        cameras = [replace(camera, distortion=distortion) for camera in rig.cameras]
        views = [myriad.View(people=view.people) for view in frames[0][1]]
        return myriad.BodyTracker(replace(rig, cameras=cameras), QUICK).update(0, views).joints

    terms = [-0.05, 0.02, 0.001, 0.002]
    shaped = np.pad(terms, (0, max(shape) - 4)).reshape(shape)
    np.testing.assert_array_equal(joints(shaped), joints(terms))
    assert not np.array_equal(joints(shaped), joints([0] * 4))


def test_a_recording_asks_for_settings_and_not_for_flags(settings):
    with pytest.raises(myriad.InputError, match=r'give settings\["calibration"\]'):
        myriad.Recording({})
    with pytest.raises(myriad.InputError, match=r'give settings\["videos"\], settings\["masks"\]'):
        myriad.Recording({"calibration": settings["calibration"]})
    (warning,) = myriad.Recording({key: settings[key] for key in ("calibration", "keypoints")}).warnings
    assert 'give settings["fps"]' in warning


def test_a_real_calibration_and_its_keypoints_are_read(data):
    walk = data / "body/walk"
    recording = myriad.Recording({"calibration": walk / "calibration.toml", "keypoints": walk / "keypoints"})
    _, views = next(recording)
    file = min((walk / "keypoints" / recording.studio.cameras[0].name).iterdir())
    written = np.reshape(json.loads(file.read_text())["people"][0]["pose_keypoints_2d"], (-1, 3))
    np.testing.assert_allclose(views[0].people[0, myriad.landmark_names().index("nose")], written[0], rtol=1e-6)
    assert any("frame rate" in warning for warning in recording.warnings)
