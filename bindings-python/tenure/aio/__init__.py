"""The asyncio API. It has the same names as the blocking one, which is generated from it."""

from .._error import TenureError
from ._children import Children, Delegation
from ._owner import AppRequest, Held, Owner, Ownership
from ._runtime import Launch, Process, Terminal
from ._session import Hold, Sent, Session
from ._stream import Stream
from ._tenure import Tenure, open
from ._turn import Turn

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
