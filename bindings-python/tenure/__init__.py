"""The session layer for programs that run coding agents. This is the blocking API, and `tenure.aio` is for asyncio."""

from ._blocking._children import Children, Delegation
from ._blocking._owner import AppRequest, Held, Owner, Ownership
from ._blocking._runtime import Launch, Process, Terminal
from ._blocking._session import Hold, Sent, Session
from ._blocking._stream import Stream
from ._blocking._tenure import Tenure, open
from ._blocking._turn import Turn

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

# Importing `typing`, `asyncio` or the like would cost more than opening a store, so they wait until they are used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import aio as aio
    from . import errors as errors
    from . import inputs as inputs
    from . import types as types
    from ._error import TenureError
else:

    def __getattr__(name):
        if name == "TenureError":
            return __getattr__("errors").TenureError
        if name not in ("aio", "errors", "inputs", "types"):
            raise AttributeError(f"module 'tenure' has no attribute {name!r}")
        __import__(f"tenure.{name}")
        return globals()[name]
