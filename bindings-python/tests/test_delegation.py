import json
import queue

import pytest

import tenure
from tenure import errors

FOCUS = {"kind": "brief", "id": "b", "version": 1, "digest": "d1"}


def test_the_default_request_key_converges_within_one_input(host):
    owner = host.own("s")
    with owner.start_turn("plan") as turn:
        first = turn.delegate({"a": "one", "b": "two"}, agent="echo")
        assert [child.result.text for child in first.wait(timeout=60).children] == ["ONE", "TWO"]
        again = turn.delegate([{"key": "b", "task": "two"}, {"key": "a", "task": "one", "agent": "echo"}], agent="echo")
        assert again.answer.replayed
        more = turn.delegate({"c": "three"}, agent="echo")
        assert [child.key for child in more.wait().children] == ["c"]
    with owner.start_turn("plan") as turn:
        answer = turn.delegate({"a": "one", "b": "two"}, agent="echo").answer
        assert not answer.replayed and answer.results[0].session == first.answer.results[0].session


def test_the_default_request_key_is_the_same_in_every_language(host):
    tasks = [
        {"task": "x", "key": "a", "timeout": 1.5, "worktree": False},
        {"key": "b", "task": "é\n😀", "context": None, "focus": {**FOCUS, "text": None}},
    ]
    with host.own("s") as owner, owner.start_turn("plan") as turn:
        turn.delegate(tasks, agent="echo")
        key = "turn-0559b99e784c97a64f0bbcb193d"
        assert owner.children.delegate(tasks, agent="echo", request_key=key).answer.replayed


def test_children_are_sent_to_refreshed_and_released(host):
    telemetry, owner = host.telemetry(), host.own("s")
    children = owner.children
    host.publish_focus(FOCUS)
    children.delegate([{"key": "a", "task": "x", "focus": FOCUS, "timeout": 60}], request_key="r1", agent="echo").wait()
    assert telemetry.next().name
    children.send("a", "more", request_key="r2")
    assert children.wait_until(lambda page: page.children[0].latest, timeout=60).settled
    assert children.wait(["a"]).children[0].latest.text == "MORE"
    host.publish_focus({**FOCUS, "version": 2, "digest": "d2"})
    child = children.list().children[0]
    assert child.freshness == "stale"
    refreshed = children.refresh("a", request_key="r3", expected_epoch=child.epoch, focus=child.current_focus)
    assert refreshed.epoch == child.epoch + 1
    with pytest.raises(tenure.TenureError):
        children.resolve("a", 99, "drop", request_key="r4")
    assert children.release(["a"], request_key="r5").results[0].outcome == "released"
    assert children.release_dormant(1, request_key="r6").results == []
    owner.release()
    with pytest.raises(errors.StaleFence):
        children.delegate({"b": "x"}, request_key="r7", agent="echo")


def test_a_capability_delegates_a_parsed_request(host):
    parent = host.create("s", agent="echo")
    children = host.children(parent.mint())
    request = host.parse_request(json.dumps({"request_key": "r", "delegations": [{"key": "a", "task": "x"}]}))
    delegation = children.delegate(request.delegations, request_key=request.request_key)
    assert children.parent() == parent.id and not delegation.wait(timeout=0.01).settled
    children.serve()
    assert delegation.wait().children[0].result.text == "X"


def test_a_descendants_permission_is_answered_in_one_call():
    def asker(turn):
        return f"{turn.ask('Write', 'edit', {'path': 'x'})} {turn.ask('Run')}"

    with tenure.open("app", agents={"asker": {"run": asker, "permissions": "ask"}}) as host:
        parent = host.own("s")
        requests = parent.follow_permissions()
        delegation = parent.children.delegate({"a": "x"}, request_key="r", agent="asker")
        first = requests.next()
        assert [first] == parent.permissions() == host.permissions() and first.detail == {"path": "x"}
        with pytest.raises(errors.TimedOut):
            requests.next(timeout=0.01)
        assert parent.answer(first, True).state == "allowed"
        assert host.answer(next(requests), False).title == "Run"
        assert delegation.wait().children[0].result.text == "True False"


def test_an_app_prepares_and_cleans_a_childs_directory(tmp_path):
    class Folders:
        def prepare(self, workspace):
            (tmp_path / workspace.session).mkdir(exist_ok=True)
            return tmp_path / workspace.session

        def clean(self, workspace):
            cleaned.put(workspace.path)

    cleaned = queue.Queue()
    with tenure.open("app", agents={"sh": {"runtime": "exec", "command": ["sh"]}}, prepare=Folders()) as host:
        children = host.own("s").children
        child = children.delegate({"a": "pwd"}, request_key="r", agent="sh").wait().children[0]
        children.release(["a"], request_key="r2")
        assert child.result.text.strip() == cleaned.get() == str(tmp_path / child.session)
