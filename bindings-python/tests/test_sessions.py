import pickle
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import tenure
from tenure import errors, types

SH = {"runtime": "exec", "command": ["sh"]}


def test_a_host_describes_itself(tmp_path):
    options = {"project": "p", "user": "ann", "config": False, "settings": {"max_runs": 3}}
    with tenure.open("app", store=tmp_path / "elsewhere", agents={"sh": SH}, **options) as host:
        assert (host.project, host.party.app, host.capability) == ("p", "app", None)
        assert Path(host.store).name == "elsewhere"
        assert (host.setting("max_runs"), host.setting("retry_ms"), host.setting("?")) == (3, 200, None)
        recipe = next(recipe for recipe in host.recipes() if recipe.name == "sh")
        info = host.create("s", agent=recipe, cwd=tmp_path).info()
        assert (info.user, info.agent.command) == ("ann", ["sh"])


def test_an_agent_runs_streams_and_replays():
    agents = {"sh": {**SH, "env": {"some_Word": "hi"}}}
    with tenure.open("app", agents=agents) as host, host.session("s", agent="sh") as session:
        sent = session.send("echo $some_Word", key="k")
        assert [event.type for event in sent] == ["turn-started", "text", "turn-ended"]
        assert sent.next() is None
        assert sent.wait().text == "hi\n"
        again = session.send("echo $some_Word", key="k")
        assert again.receipt.replayed and again.wait() == sent.wait()
        with pytest.raises(errors.RequestKeyReused):
            session.send("other", key="k")
        host.drain()
        assert not host.has_work()


def test_results_are_records(host):
    metadata = {"camelCase": {"timeout_ms": [1, 2.5, None]}}
    info = host.create("s", metadata=metadata, agent=SH).info()
    match info:
        case types.SessionInfo(name="s", agent=types.Agent(command=["sh"]), owner=None):
            assert info.metadata == metadata == info.to_dict()["metadata"]
        case _:
            pytest.fail(repr(info))
    assert pickle.loads(pickle.dumps(info)) == info
    with pytest.raises(AttributeError):
        info.name = "t"
    assert repr(host.own("t").commit([])) == "Committed(head=2, replayed=False)"
    events = list(host.session("u", agent="echo").send("a"))
    match events[1]:
        case types.TextEvent(delta, turn=1):
            assert delta == "A" and isinstance(events[1], types.Event)
        case _:
            pytest.fail(repr(events))


def test_errors_carry_their_fields_across_processes(host, other):
    with host.own("s"), pytest.raises(errors.SessionBusy) as caught:
        other.own("s")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.retryable, error.recovery) == ("session_busy", False, "takeover")
    assert error.owner == host.party and str(error) == error.message
    with pytest.raises(errors.InvalidRequest) as caught:
        host.parse_request("{}")
    assert "request_key" in [issue.field for issue in caught.value.issues]
    with pytest.raises(TimeoutError) as caught:
        host.get("s").send("a").wait(timeout=0.01)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.retryable) == ("timed_out", True)


def test_attachments_reach_the_turn_and_can_be_sent_on(host):
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    owner = host.own("s")
    input = ["look", {"image": Path("a.png")}, {"file": "a.png"}]
    owner.send(input)
    turn = owner.next_turn()
    assert (turn.text, turn.parts[1].image.media_type) == ("look", "image/png")
    assert turn.parts[2].file.path.endswith("/a.png")
    assert owner.content(owner.send(turn.parts).receipt.id).submit.parts == turn.parts


def test_input_can_be_inspected_withdrawn_and_served(host):
    session = host.create("s", agent="echo")
    first, second = session.send("a"), session.send("b")
    session.withdraw(first.receipt.id)
    assert isinstance(session.inspect(first.receipt.id).rejection, errors.Withdrawn)
    with pytest.raises(errors.Withdrawn):
        first.wait()
    host.serve()
    assert session.sent(second.receipt.id).wait().text == "B"


def test_a_turn_is_stopped_by_a_call_an_interruption_or_its_deadline(host):
    owner = host.own("s")
    for stop in [owner.stop, lambda: owner.send("next", interrupt=True)]:
        turn = owner.start_turn("a")
        assert not turn.stop_requested
        stop()
        turn.stopping()
        assert turn.stop_requested and turn.finish() == "stopped"
    owner.next_turn().finish()
    owner.send("slow", turn_timeout=0.05)
    owner.next_turn().stopping()


def test_a_failure_can_hold_the_inbox(host):
    owner = host.own("s", on_failure="hold")
    turn = owner.start_turn("a")
    turn.fail("no")
    assert isinstance(owner.info().blocked, errors.InboxHeld)
    assert owner.resolve(turn.input, "resend") == owner.next_turn().input


def test_the_ledger_is_committed_to_followed_compacted_and_forked(host):
    owner = host.own("s")
    following, everything = owner.events(owner.granted_at, follow=True), host.events(follow=True)
    with pytest.raises(errors.TimedOut):
        following.next(timeout=0.01)
    note = [{"kind": "note", "data": {"a_b": 1}}]
    head = owner.commit(note, id="c").head
    assert following.next().data == {"a_b": 1} and everything.next().type == "created"
    assert owner.commit(note, id="c").replayed and not owner.commit(note).replayed
    with pytest.raises(errors.HeadMoved):
        owner.commit(note, expected_head=head)
    with owner.start_turn("a") as turn:
        with pytest.raises(errors.TurnActive):
            owner.commit(note, no_active_turn=True)
        turn.finish("b")
    owner.compact("so far", owner.info().head)
    assert [event.text for event in owner.context()] == ["so far"]
    for at, turns in [({}, 1), ({"seq": head}, 0), ({"before_turn": 1}, 0)]:
        assert [event.type for event in owner.fork(**at).events()].count("turn-ended") == turns


def test_sessions_are_listed_killed_and_collected(host):
    a, b, c = (host.create(name) for name in "abc")
    a.set_metadata({"n": 1})
    assert host.show("a").metadata == {"n": 1} and host.get(a.id).id == a.id
    a.kill()
    host.kill(["b"])
    assert [info.status for info in host.list().sessions] == ["killed", "killed", "parked"]
    c.delete()
    assert (host.gc(), host.gc(killed_for=0)) == (1, 2)
    with pytest.raises(errors.SessionNotFound):
        b.info()


def test_a_store_is_backed_up_and_a_project_is_moved(host, tmp_path):
    host.create("s").send("a")
    host.backup(tmp_path / "backup")
    host.export(tmp_path / "export")
    with pytest.raises(errors.ProjectMoved):
        host.create("t")
    with tenure.open("app", store="restored") as restored, tenure.open("app", store="moved") as moved:
        restored.restore("backup")
        moved.import_("export")
        assert restored.show("s").uncertain == [1] and moved.show("s").pending == 1
        with pytest.raises(errors.TimedOut):
            moved.ended(timeout=0.01)
    moved.ended()
    host.cancel_export()
    host.create("t")


def test_a_session_is_released_after_its_last_hold():
    with tenure.open("app", settings={"hold_grace_ms": 0}) as host:
        with host.session("s", agent=SH) as held:
            hold, sent = held.hold("tab"), held.send("echo hi")
            assert held.info().holds == 2
        assert sent.wait().text == "hi\n" and held.info().holds == 1
        hold.close()
        assert held.wait_until(lambda info: not info.owner, timeout=60).last_release.evidence == "exit-observed"
        with pytest.raises(errors.TimedOut):
            held.wait_until(lambda info: info.owner, timeout=0.01)


def test_a_terminal_is_attached(host):
    program = "print('ready'); print(input().upper()); input()"
    held = host.session("s", agent={"runtime": "pty", "command": [sys.executable, "-c", program]})
    with held.attach(24, 80) as terminal:
        screen = b""
        while b"ready" not in screen:
            screen += terminal.read()
        terminal.resize(30, 99)
        terminal.write(b"typed\r")
        while b"TYPED" not in screen:
            screen += terminal.read(timeout=60)
        held.release()
        assert all(isinstance(output, bytes) for output in terminal)


def test_doctor_finds_a_missing_index_entry_and_mends_it_only_when_asked():
    with tenure.open("app") as host:
        id = host.create("needle").id
        assert host.doctor() == []
    with closing(sqlite3.connect(Path(host.store, "tenure.db"))) as database, database:
        database.execute("DELETE FROM records WHERE key LIKE '%/name/needle'")
    with tenure.open("app") as host:
        assert [(found.code, found.repaired) for found in host.doctor()] == [("missing_index", False)]
        assert [(found.code, found.repaired) for found in host.doctor(repair=True)] == [("missing_index", True)]
        assert (host.doctor(), host.get("needle").id) == ([], id)
