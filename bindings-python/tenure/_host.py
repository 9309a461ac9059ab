"""Who keeps what alive: the realm, its hosts and their handles, through collection, forks and exit."""

from __future__ import annotations

import atexit
import os
import sys
from _thread import get_ident

import tenure

from ._native import Bell, Realm, Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_realm: Realm | None = None
_open: dict[Host, None] = {}
#: The thread that is closing the hosts, once the interpreter exits.
_exiting: int | None = None
#: What the native module raises.
FAILURES = (Refused, TypeError, ValueError, TimeoutError)


def own_command() -> list[str]:
    """How to start this package's `tenure`. With `-m`, files in an agent's working directory could stand in for it."""
    if not sys.executable or getattr(sys, "frozen", False):
        return ["tenure"]
    return [sys.executable, "-I", os.path.join(os.path.dirname(os.path.abspath(__file__)), "__main__.py")]


def explain(failure: Exception, method: str) -> Exception:
    from ._failures import explain

    return explain(failure, method)


def is_left_behind() -> bool:
    """Whether this is a daemon thread, and the interpreter is exiting."""
    return _exiting is not None and _exiting != get_ident()


class Host:
    """What Tenure's side of a host needs. It outlives the user's objects, so that their callbacks can still run."""

    def __init__(self, close: Callable[[Host], None]) -> None:
        global _realm
        self.realm = _realm = _realm or Realm()
        self.number = 0
        self.close = close
        self.abandoned = False
        self.callbacks: dict[int, Any] = {}
        self.pump: Any = None
        self._targets = iter(range(1, sys.maxsize))

    def register(self, callback: object) -> int:
        target = next(self._targets)
        self.callbacks[target] = callback
        return target

    def opened(self, number: int) -> Root:
        for host in list(_open):
            if host.abandoned and host._is_gone():
                host.closed()
        self.number, _open[self] = number, None
        return Root(self, number)

    def closed(self) -> None:
        _open.pop(self, None)
        self.callbacks.clear()

    def _is_gone(self) -> bool:
        try:
            self.realm.call("tenure.setting", {"of": self.number, "name": ""})
        except Refused:
            return True
        return False


class Handle:
    """One of the bridge's objects. It keeps `source`, the handle that it came from, from being collected."""

    __slots__ = ("dropped", "host", "number", "source")

    def __init__(self, host: Host, number: int, source: Handle | None = None) -> None:
        self.host, self.number, self.source, self.dropped = host, number, source, False

    def adopt(self, number: int) -> Handle:
        return Handle(self.host, number, self)

    def borrow(self) -> Handle:
        return Borrowed(self.host, self.number, self)

    def of_host(self) -> Handle:
        handle = self
        while handle.source:
            handle = handle.source
        return handle if isinstance(handle, Root) else Borrowed(self.host, self.host.number)

    def now(self, method: str, /, **params: object) -> Any:
        """A call that never waits."""
        params["of"] = self.number
        try:
            return self.host.realm.call(method, params)
        except FAILURES as failure:
            raise explain(failure, method) from None

    def is_over(self, method: str) -> bool:
        """Asks whether to wind up. What is closed should."""
        try:
            return bool(self.now(method))
        except tenure.errors.HostClosed:
            return True

    def drop(self) -> None:
        if not self.dropped:
            self.dropped = True
            try:
                self.host.realm.call("drop", {"of": self.number})
            except Refused:
                pass  # It is the parent's, in a forked child.

    def __del__(self) -> None:
        if not self.dropped:
            self.host.realm.forget(self.number)


class Borrowed(Handle):
    """A handle that someone else drops."""

    __slots__ = ()

    def drop(self) -> None:
        pass

    __del__ = drop


class Root(Handle):
    """A host's own handle. When nothing refers to it, the host closes in the background."""

    __slots__ = ()

    def __del__(self) -> None:
        if _open and self.host in _open:
            self.host.abandoned = True
            try:
                self.host.realm.start("tenure.close", {"of": self.number}, Bell(), 0).poll()
            except (Refused, OSError):
                pass  # It is closed at exit.


@atexit.register
def _close_all() -> None:
    global _exiting
    _exiting = get_ident()
    for host in reversed(list(_open)):
        try:
            host.close(host)
        except tenure.TenureError:
            pass  # Other hosts see this one as dead, and recover its sessions.
        host.closed()


def _leave_to_parent() -> None:
    global _realm
    _realm = None
    _open.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
