"""The `tenure` command."""

import os
import signal
import sys


def main() -> int:
    from tenure._host import own_command
    from tenure._native import run_command

    # Python's handler only sets a flag, which nothing reads while the command runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["tenure", *sys.argv[1:]], own_command())


if __name__ == "__main__":
    if not __package__:
        sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
    sys.exit(main())
