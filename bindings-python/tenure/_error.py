"""The base of Tenure's exceptions."""

from __future__ import annotations

import tenure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .types import Issue, Party


class TenureError(Exception):
    """A refusal. Each code has a subclass in `tenure.errors`; a code from a later version has this class."""

    code: str = ""
    message: str
    retryable: bool
    """Whether the same call can succeed with nobody changing anything."""
    recovery: str
    """What to do about it."""
    issues: list[Issue]
    """The fields that are wrong."""
    owner: Party | None
    """The session's owner, where that is the cause."""

    def __init__(
        self,
        message: str,
        *,
        retryable: bool = False,
        recovery: str = "",
        issues: Iterable[Issue] = (),
        owner: Party | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.retryable, self.recovery = message, retryable, recovery
        self.issues, self.owner = list(issues), owner

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.message!r}, recovery={self.recovery!r})"


def from_wire(data: dict[str, Any]) -> TenureError:
    kind = getattr(tenure.errors, data["code"].title().replace("_", ""), TenureError)
    error: TenureError = kind(
        data["message"],
        retryable=data["retryable"],
        recovery=data["recovery"],
        issues=[tenure.types.Issue(issue) for issue in data["issues"]],
        owner=data["owner"] and tenure.types.Party(data["owner"]),
    )
    error.code = data["code"]
    return error
