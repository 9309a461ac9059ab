"""What mypy must accept, and with an `ignore`, what it must refuse. It is never run."""

from pathlib import Path

import tenure.aio


def blocking() -> str:
    def echo(turn: tenure.Turn) -> str:
        return turn.text

    with tenure.open("app", agents={"a": echo, "b": {"run": echo}, "c": {"env": {"A": "b"}}}) as host:
        host.own("s", take_over=True)  # type: ignore[call-arg]
        host.own("s", takeover="now")  # type: ignore[arg-type]
        with host.session("s", agent="a", cwd=Path(), save=lambda own: own.commit([{"kind": "k", "data": 1}])) as held:
            for event in held.send(["Fix this", {"image": "bug.png"}]):
                if event.type == "text":
                    return event.delta
                print(event.delta)  # type: ignore[union-attr]
    raise tenure.errors.ResumeFailed("no")


async def asynchronous() -> int:
    async with tenure.aio.open("app") as host:
        async for turn in (await host.own("s")).turns():
            await turn.delegate([{"key": "a", "task": "b", "timeout": 1.5}])
            return turn.text  # type: ignore[return-value]
    return 0
