"""Particle filters on a GPU or a CPU."""

from ._core import *
from .data import *


class InputError(ValueError):
    """Input that you can mend. The message gives the place, the value and the remedy."""
