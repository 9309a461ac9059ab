import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { collect, echo, find, test } from "./support.mjs";

test("a signal ends every wait", async (world) => {
  const [tenure, other] = [await world.open({ agents: { echo, slow: (turn) => turn.stopping() } }), await world.open()];
  const [idle, busy, parent] = [await tenure.own("idle"), await tenure.own("busy"), await tenure.create("parent")];
  const [turn, sent] = [await busy.startTurn("x"), await busy.send("queued")];
  await parent.children.delegate({ a: "x" }, { requestKey: "r", agent: "echo" });
  await find(await (await tenure.session("held", { agent: "slow" })).send("x"));
  const waits = [
    (signal) => other.own("idle", { waitMs: 600_000, signal }),
    (signal) => tenure.ended({ signal }),
    (signal) => tenure.drain({ signal }),
    (signal) => collect(tenure.events({ follow: true, signal })),
    (signal) => collect(tenure.telemetry({ signal })),
    (signal) => idle.next({ signal }),
    (signal) => collect(idle.turns({ signal })),
    (signal) => idle.yielding({ signal }),
    (signal) => idle.ended({ signal }),
    (signal) => idle.waitUntil(() => false, { signal }),
    (signal) => collect(idle.followPermissions({ signal })),
    (signal) => sent.wait({ signal }),
    (signal) => collect(sent.events({ signal })),
    (signal) => turn.stopping({ signal }),
    (signal) => turn.ask({ title: "x", kind: "edit" }, { signal }),
    (signal) => parent.children.wait([], { signal }),
  ];
  for (const wait of waits) {
    const [controller, reason] = [new AbortController(), new Error("enough")];
    const ended = assert.rejects(wait(controller.signal), (error) => error === reason, String(wait));
    await tenure.list();
    controller.abort(reason);
    await ended;
    await assert.rejects(wait(controller.signal), (error) => error === reason, String(wait));
  }
});

test("a wait that is aborted as work arrives consumes nothing", async (world) => {
  const owner = await (await world.open()).own("s");
  for (let round = 0; round < 50; round++) {
    const controller = new AbortController();
    const waiting = owner.nextTurn({ signal: controller.signal }).catch(() => null);
    await owner.send(`${round}`);
    controller.abort();
    const turn = (await waiting) ?? (await owner.nextTurn());
    assert.equal(turn.text, `${round}`);
    await turn.finish();
  }
});

test("an aborted takeover is withdrawn", async (world) => {
  const [owner, controller] = [await (await world.open()).own("s"), new AbortController()];
  const taking = (await world.open()).own("s", { takeover: true, signal: controller.signal });
  await owner.yielding();
  controller.abort();
  await assert.rejects(taking, { name: "AbortError" });
  assert.equal((await owner.waitUntil(({ handoff }) => handoff === null)).fence, owner.fence);
});

test("a signal that outlives its waits keeps no listeners", async (world) => {
  const [tenure, { signal }] = [await world.open({ agents: { echo } }), new AbortController()];
  const session = await tenure.session("s", { agent: "echo", signal });
  await collect((await session.send("x")).events({ signal }));
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});
