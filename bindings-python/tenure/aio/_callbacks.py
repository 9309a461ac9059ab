"""Runs the app's callbacks, and answers Tenure with what came of them."""

from __future__ import annotations

import tenure

from .. import _arguments as arguments
from .._host import Borrowed
from ._io import Pump, returned, spawn
from ._owner import Ownership
from ._runtime import Launch
from ._turn import Turn, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._host import Handle, Host
    from ._io import Job


class Callback:
    """One of the bridge's targets. `host` does not keep the host open, so neither does what a callback is given."""

    #: The job that the next one must follow, for a callback that takes no answer.
    last: Job | None = None

    async def invoke(self, host: Handle, method: str, argument: Any) -> object:
        raise NotImplementedError


class Function(Callback):
    def __init__(self, name: str, function: object) -> None:
        self._function = arguments.function(name, function)

    async def invoke(self, host: Handle, method: str, argument: Any) -> object:
        reply = await _with_turn(self._function, Turn(host, argument))
        return None if reply is None else arguments.text("the agent's reply", reply)


class Progress(Callback):
    def __init__(self, function: object) -> None:
        self._function = arguments.function("on_progress", function)

    async def invoke(self, host: Handle, method: str, argument: Any) -> None:
        await returned(self._function(tenure.types.Progress(argument)))


class Hooks(Callback):
    """As a context manager, it gives a refusal the exception of the hook that led to it."""

    def __init__(self, **functions: object) -> None:
        self.functions = {name: arguments.function(name, hook) for name, hook in functions.items() if hook is not None}
        self._cause: BaseException | None = None

    async def invoke(self, host: Handle, method: str, argument: Any) -> None:
        owner = Ownership(host, argument["owner"])
        try:
            if hook := self.functions.get(method):
                await returned(hook(owner, argument["id"]) if method == "settle" else hook(owner))
        except BaseException as error:
            # The traceback keeps this handle, which would keep these hooks, and they the traceback.
            owner._own.drop()
            self._cause = error
            raise

    def fail_with(self, error: BaseException) -> None:
        """Has the next save fail as the last did, without troubling the app again."""

        def save(owner: Ownership) -> None:
            self.functions.clear()
            raise error

        self.functions = {"save": save}

    def __enter__(self) -> None:
        self._cause = None

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        cause, self._cause = self._cause, None
        if error and cause and isinstance(error, tenure.errors.CallbackFailed | tenure.errors.SaveFailed):
            error.__cause__ = cause


class Prepare(Callback):
    def __init__(self, hook: object) -> None:
        self._prepare = arguments.function("prepare", getattr(hook, "prepare", hook))
        self._clean = getattr(hook, "clean", lambda workspace: None)

    async def invoke(self, host: Handle, method: str, argument: Any) -> object:
        workspace = tenure.types.Workspace(argument)
        if method == "clean":
            await returned(self._clean(workspace))
            return None
        return arguments.text("the prepared path", arguments.path(await returned(self._prepare(workspace))))


class Runtime(Callback):
    def __init__(self, name: str, runtime: object) -> None:
        self._start = arguments.function(f"{name}.start", getattr(runtime, "start", None))

    async def invoke(self, host: Handle, method: str, argument: Any) -> object:
        launch = Launch(host, argument)
        run = await returned(self._start(launch))
        conversation = getattr(run, "conversation", None)
        if conversation is not None:
            arguments.text("the run's conversation", conversation)
        return {"target": host.host.register(_Run(run, launch)), "conversation": conversation}


class _Run(Callback):
    def __init__(self, run: object, launch: Launch) -> None:
        self._turn = arguments.function("the run's turn", getattr(run, "turn", None))
        self._stop = getattr(run, "stop", lambda: None)
        # Collecting the launch would tell Tenure that the run has ended.
        self._launch = launch

    async def invoke(self, host: Handle, method: str, argument: Any) -> object:
        if method == "turn":
            return await _with_turn(self._turn, Turn(host, argument))
        await returned(self._stop())
        return None


async def _with_turn(function: Any, turn: Turn) -> object:
    try:
        return await returned(function(turn))
    finally:
        turn._handle.drop()


def register(host: Host, agents: object, runtimes: object, prepare: object) -> dict[str, object]:
    """The options of `open` that may hold callbacks, in the bridge's shape."""
    return {
        "prepare": None if prepare is None else host.register(Prepare(prepare)),
        "runtimes": {
            name: host.register(Runtime(f"runtimes.{name}", runtime))
            for name, runtime in arguments.mapping("runtimes", runtimes).items()
        },
        **_agents(host, arguments.mapping("agents", agents)),
    }


def _agents(host: Host, agents: dict[str, Any]) -> dict[str, object]:
    recipes, functions, env = {}, {}, {}
    for name, agent in agents.items():
        where = f"agents.{name}"
        recipe = recipes[name] = {"run": agent} if callable(agent) else arguments.recipe(where, agent)
        if "run" in recipe:
            functions[name] = host.register(Function(f"{where}.run", recipe.pop("run")))
        if hasattr(recipe.get("env"), "items"):
            values = arguments.mapping(f"{where}.env", recipe.pop("env")).items()
            env[name] = {key: arguments.text(f"{where}.env.{key}", arguments.path(value)) for key, value in values}
    return {"agents": recipes, "functions": functions, "env": env}


def listen(host: Host) -> None:
    if host.callbacks and not host.pump:
        host.pump = Pump(host, _dispatch)


def _dispatch(host: Host, invocation: dict[str, Any]) -> None:
    method, callback = invocation["method"], host.callbacks.get(invocation["target"], Callback())
    if method == "forget":
        host.callbacks.pop(invocation["target"], None)
        return
    pending = None if invocation["handle"] is None else Borrowed(host, invocation["handle"])

    async def work() -> None:
        try:
            value: Any = await callback.invoke(Borrowed(host, host.number), method, invocation["argument"])
            is_taken = _answer(pending, "invocation.return", value=value)
            if method == "start" and not is_taken:
                # Tenure gave up on the run, so it will neither stop nor forget it.
                await host.callbacks.pop(value["target"]).invoke(None, "stop", None)
        except BaseException as error:
            code = error.code if isinstance(error, tenure.TenureError) else None
            _answer(pending, "invocation.throw", message=describe(error), code=code)

    if pending:
        spawn(work, pending, None)
    else:
        callback.last = spawn(work, None, callback.last)


def _answer(pending: Handle | None, method: str, **params: object) -> bool:
    """False if Tenure is not waiting for it."""
    try:
        return bool(pending and pending.now(method, **params))
    except tenure.errors.HostClosed:
        return False
