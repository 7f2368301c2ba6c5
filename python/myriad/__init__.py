"""Particle filters on a GPU or a CPU."""

from ._libraries import advice_if_missing as _advice_if_missing
from ._version import __version__ as __version__
from .data import *

with _advice_if_missing():
    from ._core import *


class InputError(ValueError):
    """Input that you can mend. The message gives the place, the value and the remedy."""
