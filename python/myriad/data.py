"""The records that myriad takes and gives. Units are metres, radians and seconds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:  # The command starts sooner without NumPy.
    import numpy as np
    from numpy.typing import NDArray

    Vector = NDArray[np.floating[Any]] | Sequence[float]

__all__ = [
    "Animation",
    "Belief",
    "BodyEstimate",
    "BodyMotion",
    "Camera",
    "DeviceArray",
    "FilteredSeries",
    "Joints",
    "Map",
    "Particles",
    "PoseEstimate",
    "PoseParticles",
    "RivalPose",
    "Scan",
    "Status",
    "Studio",
    "Trajectory",
    "View",
]

Status = Literal["tracking", "ambiguous", "lost"]


class DeviceArray(Protocol):
    """A float32 vector in the back end's memory, for `from_dlpack` of NumPy, PyTorch or JAX. Do not write to it."""

    def __dlpack__(self, /, *, stream: Any = None) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


@dataclass(eq=False)
class Particles:
    """A filter's particles at one moment. Later steps leave them as they are, and they may outlive the filter."""

    fields: dict[str, DeviceArray]
    log2_weights: DeviceArray
    """Not normalised."""


@dataclass(eq=False)
class PoseParticles(Particles):
    """Its fields are x, y and yaw. A particle stands for the pose `map_from_grid * particle * motion`."""

    map_from_grid: NDArray[np.float64]
    motion: NDArray[np.float64]
    """The odometry since the filter's last step."""


@dataclass(eq=False)
class Map:
    """A grid of square cells."""

    cells: NDArray[np.integer[Any] | np.bool]
    """`cells[y, x]` is 0 if free, 1 if occupied and 2 if unknown. Row 0 is the bottom one, unlike an image's."""
    resolution: float
    """The width of a cell."""
    map_from_grid: Vector = (0.0, 0.0, 0.0)
    """The x, y and yaw of the lower-left corner of `cells[0, 0]`: ROS's origin."""
    warnings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Scan:
    """One sweep of a planar lidar."""

    time: float
    ranges: NDArray[np.floating[Any]]
    """0, NaN, infinity, and `range_max` or more all mean no return."""
    angle_min: float
    """The first beam's bearing, counter-clockwise from the laser's +x."""
    angle_increment: float
    range_min: float = 0.0
    range_max: float = math.inf
    base_from_laser: Vector = (0.0, 0.0, 0.0)
    """The mount's x, y and yaw."""
    sweep: Vector = (0.0, 0.0, 0.0)
    """The base's pose at the last beam, in its frame at `time`."""
    lidar: int = 0
    """Tells a robot's lidars apart."""


@dataclass(eq=False)
class RivalPose:
    """Another place where the robot may be."""

    map_from_base: NDArray[np.float64]
    weight: float


@dataclass(eq=False)
class PoseEstimate:
    """Where the robot is, after one scan."""

    map_from_base: NDArray[np.float64]
    """x, y and yaw."""
    covariance: NDArray[np.float64]
    status: Status
    particles: int
    ess: float
    """The effective sample size."""
    updated: bool
    """Whether the filter stepped. If not, odometry carried the last pose forward."""
    odometry_jumped: bool
    """It leapt further than a robot can, and the leap was ignored."""
    fit: float
    """The share of the scan's returns that end on a mapped wall."""
    through_walls: float
    """The share that cross one."""
    searching: bool
    """A search for a better pose is under way."""
    relocated: bool
    """On this scan, what a search found replaced the old belief."""
    rivals: list[RivalPose]
    """The likeliest few, heaviest first. There are none while tracking."""


@dataclass(eq=False)
class Trajectory:
    """Poses over time."""

    times: NDArray[np.float64]
    poses: NDArray[np.float64]
    """A row of x, y and yaw for each time."""


@dataclass(eq=False)
class Camera:
    """A calibrated camera, as OpenCV models it: x right, y down, z forward."""

    name: str
    width: int
    height: int
    """In pixels. Both are 0 where a calibration does not say; set them before tracking."""
    matrix: NDArray[np.floating[Any]]
    """3 x 3."""
    camera_from_world: NDArray[np.floating[Any]]
    """4 x 4, or its first three rows."""
    distortion: Vector = (0.0, 0.0, 0.0, 0.0)
    """k1, k2, p1, p2, then perhaps k3, or k3 to k6. For a fisheye, k1 to k4. It may be a row or a column."""
    fisheye: bool = False


@dataclass(eq=False)
class Studio:
    """What stays the same throughout a recording."""

    cameras: list[Camera]
    backgrounds: Sequence[NDArray[np.uint8] | None] = ()
    """Empty, or each camera's view of the empty scene, like `View.image`."""
    up: Vector = (0.0, 0.0, 1.0)
    warnings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class View:
    """What one camera shows at one instant. Any part may be left out."""

    image: NDArray[np.uint8] | None = None
    """Height x width x 3, in BGR. It needs a background or a mask."""
    mask: NDArray[np.uint8 | np.bool] | None = None
    """Height x width: True, or over 127, on people. A mask of 0 and 1 works too."""
    people: NDArray[np.floating[Any]] | None = None
    """People x 24 x 3: the x, y and confidence of each of `landmark_names()`. A missing point has confidence 0."""


@dataclass(eq=False)
class BodyEstimate:
    """What the tracker believes after one frame, from that frame and earlier ones."""

    status: Status
    joints: NDArray[np.float64]
    """Joints x 3, in the order of `BodyTracker.names`. It has no rows until a person is found."""
    agreement: NDArray[np.float32]
    """How well the body explains each camera's view, from 0 to 1. NaN where a camera gave nothing to go by."""


@dataclass(eq=False)
class Joints:
    """Named points over time."""

    names: list[str]
    times: NDArray[np.float64]
    positions: NDArray[np.float64]
    """Frames x joints x 3. A missing point is NaN."""


@dataclass(eq=False)
class Animation(Joints):
    """A tree of bones, and how it moves."""

    parents: NDArray[np.int64]
    """Each joint's parent, or -1 for the first."""
    offsets: NDArray[np.float64]
    """Joints x 3: from the parent, in the parent's frame."""
    rotations: NDArray[np.float64]
    """Frames x joints x 4: quaternions, as x, y, z, w, in the parent's frame."""


@dataclass(eq=False)
class BodyMotion(Animation):
    """A whole recording, smoothed, in the calibration's frame."""

    statuses: list[Status]
    agreement: NDArray[np.float32]
    """Frames x cameras."""
    height: float
    """Of the fitted body, standing."""
    warnings: list[str]


@dataclass(eq=False)
class Belief:
    """What a `Filter` believes of the state."""

    mean: NDArray[np.float64]
    covariance: NDArray[np.float64]
    log_evidence: float
    """Of all readings so far."""
    ess: float | None
    """The effective sample size, if there are particles."""
    rejected: bool
    """Nothing explained the last reading, so this is the prediction."""


@dataclass(eq=False)
class FilteredSeries:
    """The estimates have a row for each step, and a column for each field."""

    fields: list[str]
    mean: NDArray[np.float64]
    sd: NDArray[np.float64]
    smoothed_mean: NDArray[np.float64] | None
    """With the setting `smooth`."""
    smoothed_sd: NDArray[np.float64] | None
    log_evidence: NDArray[np.float64]
    """Of the readings up to each step."""
    last_covariance: NDArray[np.float64]
    learnt: dict[str, NDArray[np.float64]]
    """With the setting `learn`: matrices, by their keys under `linear`. A vector is one row."""
    warnings: list[str]
