"""Signals, forks and exits, in real processes."""

import json
import os
import signal
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tenure import errors


def test_opening_imports_nothing_costly(python):
    source = """
        import sys
        before = set(sys.modules)
        import tenure
        with tenure.open("app") as host, host.own("s") as owner:
            owner.commit([])
        print(*(name for name in set(sys.modules) - before if not name.startswith("tenure")))
    """
    assert set(python(source=source).finish().split()) <= {"__future__", "atexit"}


def test_a_forked_child_leaves_its_parents_sessions_alone(python):
    source = """
        import gc, os, sys, tenure, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        with tenure.open("parent") as host:
            with host.own("s", save=lambda own: print("saved")) as owner, owner.start_turn("x") as turn:
                spare = host.own("spare")
                if not (child := os.fork()):
                    for use in [owner.release, turn.finish, host.list, lambda: host.own("t", load=print)]:
                        try:
                            use()
                        except tenure.errors.HostClosed:
                            print("refused")
                    del spare
                    gc.collect()
                    mine = tenure.open("child", agents={"a": lambda turn: "ran"})
                    print(mine.session("mine", agent="a").send("x").wait().text, mine.show("s").owner.app)
                    sys.exit()
                print(os.waitpid(child, 0)[1], turn.finish(), spare.commit([]).replayed)
                print(host.show("mine").owner)
    """
    expected = ["refused"] * 4 + ["ran parent", "0 completed False", "None", "saved"]
    assert python(source=source).finish().splitlines() == expected


def test_a_forked_child_does_not_keep_a_dead_parent_alive(python, host):
    parent = python(
        source="""
        import os, sys, tenure
        owner = tenure.open("parent").own("s")
        if not os.fork():
            print("forked", flush=True)
        sys.stdin.read()
        """
    )
    assert parent.line() == "forked"
    parent.kill()
    assert host.own("s", wait=60).previous.evidence == "owner-dead"


@pytest.mark.parametrize(
    "wait",
    [
        "owner.next_turn()",
        "owner.yielding()",
        "owner.events(99, follow=True).next()",
        "owner.follow_permissions().next()",
        "host.create('t').send('x').wait()",
        "tenure.open('second').own('s', wait=600)",
    ],
)
def test_ctrl_c_ends_a_wait_and_consumes_nothing(python, wait):
    source = f"""
        import os, signal, threading, time, tenure
        signal.signal(signal.SIGINT, signal.default_int_handler)
        host = tenure.open("app")
        owner = host.own("s")
        def interrupt():
            global sent
            sent = time.monotonic()
            os.kill(os.getpid(), signal.SIGINT)
        try:
            threading.Timer(0.2, interrupt).start()
            {wait}
        except KeyboardInterrupt:
            print(time.monotonic() - sent < 1)
        owner.send("kept")
        print(owner.next_turn().text)
    """
    assert python(source=source).finish().split() == ["True", "kept"]


def test_a_signal_handlers_exception_is_left_as_it_is(host):
    def handler(*arguments):
        raise TimeoutError("mine")

    previous = signal.signal(signal.SIGVTALRM, handler)
    try:
        with host.own("s") as owner, pytest.raises(TimeoutError, match="mine"):
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGVTALRM]).start()
            owner.next_turn()
    finally:
        signal.signal(signal.SIGVTALRM, previous)


def test_ctrl_c_under_asyncio_still_saves(python, host):
    program = python(
        source="""
        import asyncio, signal, tenure.aio
        signal.signal(signal.SIGINT, signal.default_int_handler)
        async def main():
            async with tenure.aio.open("app") as host, host.own("s", save=lambda own: own.set_metadata(1)) as owner:
                asyncio.get_running_loop().call_later(0.1, signal.raise_signal, signal.SIGINT)
                await owner.next_turn()
        try:
            asyncio.run(main())
        except KeyboardInterrupt:
            pass
        """
    )
    program.finish()
    assert (host.show("s").metadata, host.show("s").last_release.evidence) == (1, "released")


@pytest.mark.parametrize(
    "source",
    [
        """
        import threading, tenure
        agents = {"deaf": lambda turn: threading.Event().wait()}
        host = tenure.open("app", agents=agents, settings={"stop_grace_ms": 10})
        owner = host.own("s", save=lambda own: own.set_metadata("saved"))
        held = host.session("t", agent="deaf")
        for wait in [owner.next_turn, held.send("x").wait, host.create("u").send("x").wait, host.telemetry().next]:
            threading.Thread(target=wait, daemon=True).start()
        held.wait_until(lambda info: info.turn)
        """,
        """
        import tenure
        tenure.open("app").own("s", save=lambda own: own.set_metadata("saved"))
        """,
        """
        import asyncio, tenure.aio
        async def main():
            global owner, waiting
            owner = await (await tenure.aio.open("app")).own("s", save=lambda own: own.set_metadata("saved"))
            waiting = asyncio.create_task(owner.next_turn())
            await owner.info()
        asyncio.run(main())
        """,
        """
        import asyncio, threading, tenure.aio
        async def main():
            owner = await (await tenure.aio.open("app")).own("s", save=lambda own: own.set_metadata("saved"))
            ready.set()
            await owner.events(99, follow=True).next()
        ready = threading.Event()
        threading.Thread(target=asyncio.run, args=[main()], daemon=True).start()
        ready.wait()
        """,
    ],
    ids=["threads", "abandoned", "asyncio", "asyncio in a thread"],
)
def test_exit_closes_hosts_in_order(python, other, source):
    assert python(source=source).finish() == ""
    info = other.show("s")
    assert (info.metadata, info.owner, info.last_release.evidence) == ("saved", None, "released")


def test_the_apps_own_sqlite_harms_nothing(python, host):
    owner = host.own("s")
    owner.commit([{"kind": "before", "data": 1}])
    files = [file for file in Path(host.store).rglob("*") if file.is_file()]
    for file in files:
        file.read_bytes()
    database = next(file for file in files if file.read_bytes().startswith(b"SQLite format"))
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    refused = python("-m", "tenure", "--json", "run", "s", "--headless", "--", "sh")
    assert json.loads(refused.communicate()[0])["error"]["code"] == errors.SessionBusy.code
    owner.commit([{"kind": "after", "data": 1}])
    events = map(json.loads, python("-m", "tenure", "--json", "log", "s").finish().splitlines())
    assert [event["kind"] for event in events if event["type"] == "app"] == ["before", "after"]
