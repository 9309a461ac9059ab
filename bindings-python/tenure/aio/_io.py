"""Calls and callbacks on the event loop. The task that awaits a call polls it, so cancelling it consumes nothing."""

from __future__ import annotations

import asyncio
import functools
import inspect
import itertools
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Generator
from contextlib import AbstractAsyncContextManager, suppress
from threading import Thread
from typing import Any, ParamSpec, TypeAlias, TypeVar

from .._arguments import seconds
from .._host import FAILURES, Borrowed, Handle, Host, explain, is_left_behind
from .._native import Bell, Refused
from ..errors import HostClosed

T = TypeVar("T")
P = ParamSpec("P")
Scoped = TypeVar("Scoped", bound=AbstractAsyncContextManager[Any])
Returns: TypeAlias = T | Awaitable[T]
Job: TypeAlias = asyncio.Task[None]

#: The longest that a bell's thread outlives its loop.
_OUTLIVE_SECONDS = 1
#: How often a bell is looked at, if nothing can wait for it.
_LOOK_SECONDS = 0.002

_ids = itertools.count()
_listeners: weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, _Listener] = weakref.WeakKeyDictionary()
#: A loop keeps only weak references to its tasks.
_jobs: set[Job] = set()
_parked: list[asyncio.Future[None]] = []


class _Listener:
    """One loop's bell, and what to do for each call that rings it."""

    def __init__(self) -> None:
        self.bell = Bell()
        self.wakers: dict[int, Callable[[], None]] = {}

    @staticmethod
    def of(loop: asyncio.AbstractEventLoop) -> _Listener:
        listener = _listeners.get(loop)
        if listener is None:
            listener = _listeners[loop] = _Listener()
            try:
                loop.add_reader(listener.bell.fileno(), listener._ring)
            except (AttributeError, NotImplementedError):
                listener._listen_aside(loop)
        return listener

    def _ring(self) -> None:
        self._wake(self.bell.take())

    def _wake(self, ids: list[int]) -> None:
        for id in ids:
            if wake := self.wakers.get(id):
                wake()

    def _listen_aside(self, loop: asyncio.AbstractEventLoop) -> None:
        """For Windows, whose bell has no descriptor and whose usual loop watches none."""
        try:
            Thread(target=self._relay, args=(weakref.ref(loop),), name="tenure-bell", daemon=True).start()
        except RuntimeError:
            # Some versions of Python start no thread once they are exiting, and open hosts must still be closed.
            self._look(loop)

    def _relay(self, find: Callable[[], asyncio.AbstractEventLoop | None]) -> None:
        while True:
            ids, loop = self.bell.wait(_OUTLIVE_SECONDS), find()
            if loop is None or loop.is_closed():
                return
            if ids:
                with suppress(RuntimeError):  # The loop has just closed.
                    loop.call_soon_threadsafe(self._wake, ids)
            del loop

    def _look(self, loop: asyncio.AbstractEventLoop) -> None:
        loop.call_later(_LOOK_SECONDS, self._look, loop)
        self._ring()


async def call(handle: Handle, method: str, timeout: float | None = None, /, **params: object) -> Any:
    params["of"] = handle.number
    loop, host, id = asyncio.get_running_loop(), handle.host, next(_ids)
    listener, timer, late = _Listener.of(loop), None, False
    woken: asyncio.Future[None] | None = None
    if host.pump:
        host.pump.follow(loop)

    def wake(is_late: bool = False) -> None:
        nonlocal late
        late |= is_late
        if woken and not woken.done():
            woken.set_result(None)

    timeout = seconds("timeout", timeout)
    try:
        started = host.realm.start(method, params, listener.bell, id)
        try:
            listener.wakers[id] = wake
            if timeout is not None:
                timer = loop.call_later(timeout, wake, True)
            while (done := started.poll()) is None:
                if late:
                    raise TimeoutError
                woken = loop.create_future()
                await woken
            return done[0]
        finally:
            started.cancel()
            listener.wakers.pop(id, None)
            if timer:
                timer.cancel()
    except FAILURES as failure:
        error = explain(failure, method)
        if is_left_behind() and isinstance(error, HostClosed):
            # A daemon thread that prints as the interpreter exits can abort it, so this task is never resumed.
            _parked.append(loop.create_future())
            await _parked[-1]
        raise error from None


class _Watch:
    """A call that the loop polls with no task. `then` is given its value, or `None` if the handle is gone."""

    def __init__(self, handle: Handle, method: str, then: Callable[[Any], object]) -> None:
        self._listener, self._id, self._then = _Listener.of(asyncio.get_running_loop()), next(_ids), then
        self._call = handle.host.realm.start(method, {"of": handle.number}, self._listener.bell, self._id)
        self._listener.wakers[self._id] = self._poll
        asyncio.get_running_loop().call_soon(self._poll)

    def _poll(self) -> None:
        try:
            done = self._call.poll()
        except Refused:
            done = (None,)
        if done:
            self.cancel()
            self._then(done[0])

    def cancel(self) -> None:
        self._call.cancel()
        self._listener.wakers.pop(self._id, None)


async def returned(value: Any) -> Any:
    """What a callback gave. It may be async or not."""
    return await value if inspect.isawaitable(value) else value


def spawn(work: Callable[[], Coroutine[Any, Any, None]], pending: Handle | None, after: Job | None) -> Job | None:
    """The task is cancelled if Tenure gives up on `pending`."""

    async def run() -> None:
        if after and not after.done():
            await asyncio.wait([after])
        await work()

    def over(_: Job) -> None:
        _jobs.discard(job)
        if pending and watch:
            watch.cancel()
            if job.cancelled():
                # A task that is cancelled before its first step has not answered.
                with suppress(HostClosed):
                    pending.now("invocation.throw", message="its task was cancelled")

    job = asyncio.get_running_loop().create_task(run(), name="tenure-callback")
    watch = pending and _Watch(pending, "invocation.over", lambda _: job.cancel())
    _jobs.add(job)
    job.add_done_callback(over)
    return job


class Pump:
    """Fetches a host's invocations until it closes.

    It is not a task, because `asyncio.run` cancels them all at once, and the scopes that unwind still have to save.
    """

    def __init__(self, host: Host, dispatch: Callable[[Host, Any], None]) -> None:
        self._host, self._dispatch = host, dispatch
        self._fetch()

    def follow(self, loop: asyncio.AbstractEventLoop) -> None:
        """Moves to the loop that is using the host, if its own has stopped."""
        if loop is not self._loop and not self._loop.is_running():
            self._watch.cancel()
            self._fetch()

    def _fetch(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._watch = _Watch(Borrowed(self._host, self._host.number), "tenure.invocation", self._fetched)

    def _fetched(self, invocation: Any) -> None:
        if invocation is None:
            return self._host.closed()
        self._fetch()
        self._dispatch(self._host, invocation)


def close_at_exit(host: Host) -> None:
    asyncio.run(call(Borrowed(host, host.number), "tenure.close"))


class Entering(Coroutine[Any, Any, Scoped]):
    """A coroutine whose result can be entered with no `await`: `async with tenure.own(name) as owner`."""

    def __init__(self, coroutine: Coroutine[Any, Any, Scoped]) -> None:
        self._coroutine = coroutine

    def __await__(self) -> Generator[Any, None, Scoped]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    async def __aenter__(self) -> Scoped:
        self._entered = await self._coroutine
        return self._entered

    async def __aexit__(self, *exception: Any) -> None:
        await self._entered.__aexit__(*exception)


def entering(function: Callable[P, Coroutine[Any, Any, Scoped]]) -> Callable[P, Entering[Scoped]]:
    @functools.wraps(function)
    def enter(*arguments: P.args, **options: P.kwargs) -> Entering[Scoped]:
        return Entering(function(*arguments, **options))

    return enter
