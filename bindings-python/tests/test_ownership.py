import gc
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

import tenure
from tenure import errors


def broken(*arguments):
    raise OSError("disk full")


def test_a_takeover_saves_and_ends_the_loop(host, other):
    calls, stages = [], queue.Queue()
    hooks = {
        "load": lambda own: calls.append(("load", own.info().fence)),
        "save": lambda own: own.set_metadata("saved"),
        "settle": lambda own, id: calls.append(("settle", own.fence)),
    }
    with host.own("s", **hooks) as owner, ThreadPoolExecutor() as pool:
        assert not owner.yield_requested and not owner.hand_over()
        taking = pool.submit(other.own, "s", takeover=True, on_progress=stages.put)
        owner.yielding()
        assert owner.yield_requested and owner.requester.app == "other"
        assert stages.get().owner.app == "app"
        assert list(owner.turns()) == []
        assert taking.result().previous.evidence == owner.ended().evidence == "handed-off"
        assert (calls, owner.info().metadata) == ([("load", 1), ("settle", 1)], "saved")
        with pytest.raises(errors.StaleFence):
            owner.commit([])


def test_a_busy_session_is_waited_for_asked_for_or_forced(host, other):
    owner = host.own("s")
    with pytest.raises(errors.SessionBusy):
        other.own("s", wait=0.01)
    with pytest.raises(errors.HandoffTimedOut):
        other.own("s", takeover="after-turn", handoff_timeout=0.05)
    with pytest.raises(errors.OwnerChanged):
        other.own("s", force=True, expected_fence=owner.fence + 1)
    assert other.own("s", force=True).previous.evidence == "forced"
    with host.own("t", forbid_force=True), pytest.raises(errors.ForceForbidden):
        other.own("t", force=True)


def test_a_failed_load_releases(host):
    with pytest.raises(errors.CallbackFailed, match="OSError: disk full") as caught:
        host.own("s", load=broken)
    assert isinstance(caught.value.__cause__, OSError) and host.show("s").owner is None


def test_a_failed_save_keeps_the_session_until_the_scope_ends(host, other):
    saves, settled = [], queue.Queue()
    with pytest.raises(errors.SaveFailed) as caught, host.own("s", save=lambda own: broken(saves.append(1))) as owner:
        with pytest.raises(errors.SaveFailed):
            owner.release()
        owner.commit([])
    assert isinstance(caught.value.__cause__, OSError) and len(saves) == 2
    with other.own("s", settle=lambda own, id: settled.put(id)) as heir:
        assert "disk full" in heir.owed[0].reason and settled.get() == heir.owed[0].id


def test_an_unfinished_turn_fails(host):
    owner = host.own("s")
    sent, kept = [owner.send(text) for text in ["skip", "finish", "raise", "break"]], []
    with pytest.raises(OSError):
        for turn in owner.turns():
            kept.append(turn)
            if turn.text == "finish":
                turn.finish()
            if turn.text == "raise":
                broken()
    assert [each.wait().outcome for each in sent[:3]] == ["failed", "completed", "failed"]
    for turn in owner.turns():
        kept.append(turn)
        break
    assert sent[3].wait().outcome == "failed"
    with pytest.raises(OSError), owner.start_turn("own") as turn:
        broken()
    assert owner.sent(turn.input).wait().reason == "OSError: disk full"


def test_a_turn_reports_its_work(host):
    owner = host.own("s")
    sent, turn = owner.send("a"), owner.next_turn()
    turn.think("hm")
    turn.tool_call("t1", "Read", "completed", {"somePath": "x"})
    turn.usage(input_tokens=3)
    turn.say("one ")
    assert turn.finish("two") == "completed" and turn.session.id == owner.id
    events = {event.type: event for event in sent}
    assert (events["thought"].delta, events["tool-call"].detail) == ("hm", {"somePath": "x"})
    assert (events["usage"].input_tokens, sent.wait().text) == (3, "one two")


def test_an_app_takes_its_own_commands(host):
    owner = host.own("s")
    applied, rejected, _ = owner.request("rename", {"to": "x"}), owner.request("other"), owner.send("a")
    for work in owner.work():
        match work:
            case tenure.AppRequest(kind="rename"):
                work.apply([{"kind": "renamed", "data": work.payload}])
            case tenure.AppRequest():
                work.reject("unknown")
            case tenure.Turn():
                break
    assert applied.wait().outcome == "completed"
    with pytest.raises(errors.CommandRejected, match="unknown"):
        rejected.wait()


@pytest.mark.parametrize(
    "derive",
    [
        lambda owner: owner.turns(),
        lambda owner: owner.send("a"),
        lambda owner: owner.start_turn("a"),
        lambda owner: owner.events(),
        lambda owner: owner.children,
    ],
)
def test_the_collector_releases_only_what_cannot_be_reached(other, derive):
    saved = queue.Queue()
    kept = derive(tenure.open("app").own("s", save=lambda own: saved.put(own.fence)))
    gc.collect()
    with pytest.raises(errors.SessionBusy):
        other.own("s", wait=0.1)
    del kept
    assert other.own("s", wait=60).previous.evidence == "released" and saved.get() == 1


def test_callbacks_are_forgotten_with_their_ownership(host):
    class Save:
        def __call__(self, own):
            pass

        def __del__(self):
            freed.put(True)

    freed = queue.Queue()
    with host.own("s", save=Save(), on_progress=Save()):
        pass
    host.session("t", agent="echo", save=Save()).release()
    assert [freed.get(timeout=60) for _ in range(3)]
