"""The session layer for programs that run coding agents. This is the blocking API, and `tenure.aio` is for asyncio."""

from ._blocking._stream import Stream
from ._blocking._tenure import Tenure, open

__all__ = [
    "AppRequest",
    "Children",
    "Delegation",
    "Held",
    "Hold",
    "Launch",
    "Owner",
    "Ownership",
    "Process",
    "Sent",
    "Session",
    "Stream",
    "Tenure",
    "TenureError",
    "Terminal",
    "Turn",
    "open",
]

# Importing everything would cost more than opening a store, so the rest waits until it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import aio as aio
    from . import errors as errors
    from . import inputs as inputs
    from . import types as types
    from ._blocking._children import Children, Delegation
    from ._blocking._owner import AppRequest, Held, Owner, Ownership
    from ._blocking._runtime import Launch, Process, Terminal
    from ._blocking._session import Hold, Sent, Session
    from ._blocking._turn import Turn
    from ._error import TenureError
else:
    _MODULES = ("aio", "errors", "inputs", "types")
    _HOMES = {
        "_blocking._children": ("Children", "Delegation"),
        "_blocking._owner": ("AppRequest", "Held", "Owner", "Ownership"),
        "_blocking._runtime": ("Launch", "Process", "Terminal"),
        "_blocking._session": ("Hold", "Sent", "Session"),
        "_blocking._turn": ("Turn",),
        "_error": ("TenureError",),
    }

    def __getattr__(name):
        if name in _MODULES:
            return __import__(f"tenure.{name}", fromlist=["__name__"])
        for home, names in _HOMES.items():
            if name in names:
                return getattr(__import__(f"tenure.{home}", fromlist=[name]), name)
        raise AttributeError(f"module 'tenure' has no attribute {name!r}")

    def __dir__():
        return [*__all__, *_MODULES]
