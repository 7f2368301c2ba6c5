"""The compiled modules use the system's libraries."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def advice_if_missing() -> Iterator[None]:
    """Adds the line that installs them to an import's error."""
    try:
        yield
    except ImportError as error:
        if "cannot open shared object file" not in str(error):
            raise
        advice = Path(__file__).with_name("missing_packages.txt").read_text()
        raise ImportError(f"{error}\n{advice.rstrip()}") from None
