"""The records that myriad takes and gives. Units are metres, radians and seconds."""

from dataclasses import dataclass
from typing import Any, Protocol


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
