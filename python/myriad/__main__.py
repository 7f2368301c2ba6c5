"""The `myriad` command."""

import os
import signal
import sys

from ._libraries import advice_if_missing


def main() -> int:
    # Python replaces the handling that the program would have inherited.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    with advice_if_missing():
        from ._command import run
    return run([os.fsencode(argument) for argument in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
