import asyncio
import functools
import threading

import pytest

import tenure.aio
from tenure import errors


def run(test):
    return functools.wraps(test)(lambda *arguments, **fixtures: asyncio.run(test(*arguments, **fixtures)))


def test_both_apis_have_the_same_names():
    assert set(tenure.__all__) == set(tenure.aio.__all__)
    assert all(getattr(tenure, name) for name in dir(tenure))


@pytest.mark.parametrize("may_start_threads", [True, False])
def test_a_loop_that_watches_no_descriptors_works_as_on_windows(python, may_start_threads):
    source = f"""
        import asyncio, os, threading
        del os.register_at_fork
        import tenure.aio

        def refuse(error):
            raise error

        async def main():
            asyncio.get_running_loop().add_reader = lambda *_: refuse(NotImplementedError)
            if not {may_start_threads}:
                threading.Thread.start = lambda _: refuse(RuntimeError)
            async with tenure.aio.open("app", agents={{"echo": lambda turn: turn.text}}) as host:
                sent = await (await host.session("s", agent="echo")).send("hi")
                print((await sent.wait(timeout=60)).text, threading.active_count())

        asyncio.run(main())
        for thread in set(threading.enumerate()) - {{threading.main_thread()}}:
            thread.join(60)
        print(threading.active_count())
    """
    assert python(source=source).finish() == f"hi {1 + may_start_threads}\n1\n"


@run
async def test_callbacks_are_tasks_on_the_loop():
    async def agent(turn):
        assert asyncio.current_task() and threading.current_thread() is threading.main_thread()
        await turn.say((await host.show("s")).name)
        return turn.text

    async def broken(turn):
        raise asyncio.CancelledError

    host = await tenure.aio.open("app", agents={"a": agent, "plain": lambda turn: "p", "broken": broken})
    async with host, host.session("s", agent="a") as held:
        sent = await asyncio.gather(*(held.send(str(number)) for number in range(20)))
        assert [(await each.wait()).text for each in sent] == [f"s{number}" for number in range(20)]
        assert [event.type async for event in sent[0]] == ["turn-started", "text", "turn-ended"]
        for name, outcome in [("plain", "completed"), ("broken", "failed")]:
            async with host.session(name, agent=name) as session:
                assert (await (await session.send("x")).wait()).outcome == outcome


@run
async def test_a_takeover_ends_the_loop():
    async def save(own):
        await own.commit([{"kind": "saved", "data": None}])

    async with tenure.aio.open("a") as a, tenure.aio.open("b") as b, a.own("s", save=save) as owner:
        taking = asyncio.create_task(b.own("s", takeover=True))
        assert [turn async for turn in owner.turns()] == []
        assert "app" in [event.type async for event in (await taking).events()]


@run
async def test_a_turn_fails_as_its_loop_throws():
    async with tenure.aio.open("a") as host, host.own("s") as owner:
        sent = await owner.send("x")
        with pytest.raises(KeyError):
            async for turn in owner.turns():
                raise KeyError(turn.text)
        assert (await sent.wait()).outcome == "failed"


@run
async def test_cancelling_consumes_nothing():
    async with tenure.aio.open("a") as host, host.own("s") as owner:
        with pytest.raises(errors.TimedOut):
            await owner.next_turn(timeout=0.01)
        for number in range(60):
            waiting, sent = asyncio.create_task(owner.next_turn()), await owner.send(str(number))
            # Each round cancels at another point of the turn's delivery.
            for _ in range(number % 4):
                await owner.info()
            turn = await owner.next_turn() if waiting.cancel() else waiting.result()
            assert turn.input == sent.receipt.id
            await turn.finish()
            assert (await sent.wait()).outcome == "completed"


@run
async def test_a_callback_that_tenure_gives_up_on_is_cancelled():
    started, cancelled = asyncio.Event(), asyncio.Event()

    async def deaf(turn):
        started.set()
        try:
            await asyncio.Future()
        finally:
            cancelled.set()

    async with tenure.aio.open("a", agents={"deaf": deaf}, settings={"stop_grace_ms": 10}) as host:
        held = await host.session("s", agent="deaf")
        await held.send("x")
        await started.wait()
        await held.stop()
        await cancelled.wait()


@run
async def test_closing_ends_pending_waits():
    host = await tenure.aio.open("a")
    sent = await (await host.create("s")).send("x")
    waiting = asyncio.create_task(sent.wait())
    await host.list()
    await host.close()
    with pytest.raises(errors.HostClosed):
        await waiting


@run
async def test_a_wrong_argument_is_named():
    async with tenure.aio.open("a") as host:
        with pytest.raises(TypeError, match=r"^cwd: "):
            await host.own("s", cwd=1)
        with pytest.raises(ValueError, match=r"^timeout: "):
            await host.drain(-1)


def test_a_host_follows_its_user_to_another_loop():
    async def ask():
        return (await (await held.send("x")).wait()).text

    host = asyncio.run(tenure.aio.open("a", agents={"a": lambda turn: "hi"}))
    held = asyncio.run(host.session("s", agent="a"))
    assert asyncio.run(ask()) == "hi"
    asyncio.run(host.close())
