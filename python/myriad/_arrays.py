"""What the bindings do with an array that is not already as they need it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_array(value: Any, name: str, type_code: str) -> NDArray[Any]:
    """The same numbers, row by row, in the given type. Fractions are never rounded to integers."""
    dtype = np.dtype(type_code)
    wanted = "real numbers" if dtype.kind == "f" else f"integers that fit {dtype}"
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read as an array ({error}); give {wanted}") from None
    if array.dtype.kind not in ("biuf" if dtype.kind == "f" else "biu"):
        given = f"holds {array.dtype}" if array.ndim else f"is of type {type(value).__name__}"
        raise TypeError(f"{name} {given}; give {wanted}")
    if np.ma.is_masked(value):
        raise TypeError(f"{name} has masked entries; fill them, as with .filled(numpy.nan)")
    with np.errstate(all="ignore"):
        converted = array.astype(dtype, order="C")
    if dtype.kind != "f" and not np.array_equal(converted, array):
        given = f"holds {array.min()} to {array.max()}" if array.ndim else f"is {array}"
        raise TypeError(f"{name} {given}; give {wanted}")
    return converted.view(dtype)


def as_grey(mask: Any) -> Any:
    """True is white."""
    is_boolean = hasattr(mask, "__array__") and np.asarray(mask).dtype == bool
    return np.asarray(mask) * np.uint8(255) if is_boolean else mask
