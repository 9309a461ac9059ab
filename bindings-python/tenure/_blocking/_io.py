"""What the blocking API does with threads, where `tenure.aio._io` uses the event loop."""

from __future__ import annotations

import tenure

from .._arguments import seconds
from .._host import FAILURES, Borrowed, Handle, Host, explain, is_left_behind
from .._native import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import Thread
    from typing import Any, TypeAlias, TypeVar

    T = TypeVar("T")
    Returns: TypeAlias = T
    Job: TypeAlias = Thread


def call(handle: Handle, method: str, timeout: float | None = None, /, **params: object) -> Any:
    params["of"] = handle.number
    if timeout is not None:
        timeout = seconds("timeout", timeout)
    try:
        return handle.host.realm.call(method, params, timeout)
    except FAILURES as failure:
        error = explain(failure, method)
        if is_left_behind() and isinstance(error, tenure.errors.HostClosed):
            # This ends only the thread, and quietly. One that prints as the interpreter exits can abort it.
            raise SystemExit from None
        raise error from None


def returned(value: Any) -> Any:
    """What a callback gave."""
    if hasattr(value, "__await__"):
        getattr(value, "close", lambda: None)()
        raise TypeError("the callback is async, which needs tenure.aio")
    return value


def spawn(work: Callable[[], None], pending: Handle | None, after: Job | None) -> Job | None:
    """A thread cannot be ended from outside, so it goes on even if Tenure gives up on `pending`."""
    from threading import Thread

    def run() -> None:
        nonlocal after
        if after:
            after.join()
            after = None
        work()

    thread = Thread(target=run, name="tenure-callback", daemon=True)
    try:
        thread.start()
    except RuntimeError:
        # Some versions of Python start no thread once they are exiting, and a last `save` must still run.
        run()
        return None
    return thread


class Pump:
    """Fetches a host's invocations until it closes."""

    def __init__(self, host: Host, dispatch: Callable[[Host, Any], None]) -> None:
        from threading import Thread

        Thread(target=self._run, args=(host, dispatch), name="tenure-callbacks", daemon=True).start()

    def _run(self, host: Host, dispatch: Callable[[Host, Any], None]) -> None:
        try:
            while invocation := host.realm.call("tenure.invocation", {"of": host.number}):
                dispatch(host, invocation)
        except Refused:
            pass
        host.closed()


def close_at_exit(host: Host) -> None:
    call(Borrowed(host, host.number), "tenure.close")
