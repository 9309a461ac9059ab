"""The types of options that hold callbacks."""

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias

from ..inputs import Path, SessionOptions, TakeoverMode, TurnEnd, _Agent
from ..types import Progress, Workspace
from ._io import Returns
from ._owner import Ownership
from ._runtime import Launch
from ._turn import Turn

AgentFunction: TypeAlias = Callable[[Turn], Returns[str | None]]

class FunctionAgent(_Agent):
    run: AgentFunction

class OwnOptions(SessionOptions, total=False):
    takeover: bool | TakeoverMode
    """Asks an owner to yield. `True` is `stop-turn`."""
    handoff_timeout: float | None
    """How long the owner has to yield."""
    force: bool
    """Takes the session without asking, and ends the owner's run. It is recorded."""
    expected_fence: int | None
    """Asks or forces only the owner that has this fence. Another gives `owner_changed`."""
    wait: float | None
    """Waits this long for a busy session to be free, without asking its owner."""
    load: Callable[[Ownership], object] | None
    """Reloads the app's state, after acquiring and before any work. If it fails, the session is released."""
    save: Callable[[Ownership], object] | None
    """Saves the app's state, while it is still the owner. If it fails in a takeover, the app keeps the session."""
    settle: Callable[[Ownership, str], object] | None
    """The app's bookkeeping for the end of an ownership. If it fails, later owners are called with the same id."""
    on_progress: Callable[[Progress], object] | None
    """Called each time that a takeover is seen at a new stage."""

class Run(Protocol):
    """One life of an agent. It may also have a `conversation`, and a `stop()` that ends the agent politely."""

    def turn(self, turn: Turn, /) -> Returns[TurnEnd | None]: ...

class Runtime(Protocol):
    def start(self, launch: Launch, /) -> Returns[Run]: ...

class Preparer(Protocol):
    def prepare(self, workspace: Workspace, /) -> Returns[Path]: ...
    def clean(self, workspace: Workspace, /) -> object: ...

Prepare: TypeAlias = Callable[[Workspace], Returns[Path]] | Preparer
Config: TypeAlias = Path | Literal[False]
