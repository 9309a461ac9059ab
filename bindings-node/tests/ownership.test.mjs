import assert from "node:assert/strict";
import { TenureError } from "tenure";
import { collect, echo, gate, refused, test } from "./support.mjs";

const note = (data) => [{ kind: "note", data }];
const failing = (message) => () => Promise.reject(new Error(message));

test("a busy session's refusal names its owner", async (world) => {
  const [a, b] = [await world.open({ app: "a" }), await world.open({ app: "b" })];
  await a.own("s", { forbidForce: true });
  const error = await b.own("s").catch((error) => error);
  assert.ok(error instanceof TenureError && error instanceof Error);
  const { message, ...rest } = JSON.parse(JSON.stringify(error));
  assert.deepEqual(rest, { code: "session_busy", retryable: false, recovery: "takeover", issues: [], owner: a.party });
  assert.equal(message, error.message);
  await refused(b.own("s", { force: true }), "force_forbidden");
  await refused(b.own("s", { takeover: true, expectedFence: 7 }), "owner_changed");
  await refused(b.own("s", { takeover: true, handoffTimeoutMs: 50 }), "handoff_timed_out");
  await refused(b.own("s", { waitMs: 0.5 }), "session_busy");
});

test("a takeover ends the loop, and runs the callbacks in order", async (world) => {
  const [a, b, seen, stages] = [await world.open(), await world.open({ app: "b" }), [], []];
  const save = async (owner) => (await owner.commit(note("saved")), seen.push("save"));
  const first = await a.own("s", { save, settle: (_, id) => seen.push(`settle ${typeof id}`) });
  assert.deepEqual([first.yieldRequested, first.requester, first.previous], [false, null, null]);
  const load = async (owner) =>
    seen.push(`load ${(await collect(owner.events())).find(({ type }) => type === "app").data}`);
  const taking = b.own("s", { takeover: true, load, onProgress: ({ stage }) => stages.push(stage) });
  await first.yielding();
  assert.deepEqual([first.yieldRequested, first.requester], [true, b.party]);
  assert.deepEqual(await collect(first.turns()), []);
  const second = await taking;
  assert.deepEqual(seen, ["save", "settle string", "load saved"]);
  assert.equal(stages[0], "requested");
  assert.deepEqual(await first.ended(), second.previous);
  assert.ok(second.grantedAt > first.grantedAt);
  await refused(first.commit(note(1)), "stale_fence");
  await refused(first.setMetadata(1), "stale_fence");
});

test("an after-turn takeover lets the turn finish", async (world) => {
  const [a, b] = [await world.open(), await world.open()];
  const owner = await a.own("s");
  const turn = await owner.startTurn("typed");
  const taking = b.own("s", { takeover: "after-turn" });
  await owner.yielding();
  assert.equal(turn.stopRequested, false);
  assert.equal(await turn.finish("done"), "completed");
  assert.equal(await owner.handOver(), true);
  assert.equal((await taking).previous.evidence, "handed-off");
});

test("a callback that throws becomes a refusal", async (world) => {
  const [a, b] = [await world.open(), await world.open()];
  await assert.rejects(a.own("s", { load: failing("no file") }), { code: "callback_failed", message: /no file/ });
  const owner = await a.own("s", { save: failing("disk full") });
  await refused(owner.release(), "save_failed");
  const taking = refused(b.own("s", { takeover: true, onProgress: failing("ignored") }), "handoff_refused");
  await owner.yielding();
  assert.equal(await owner.handOver(), false);
  await taking;
  await owner.commit(note("still mine"));
});

test("leaving an owner's scope lets go even if the save fails", async (world) => {
  const [a, b, settled] = [await world.open(), await world.open(), gate()];
  const owner = await a.own("s", { save: failing("disk full") });
  await assert.rejects(owner[Symbol.asyncDispose](), { code: "save_failed", message: /disk full/ });
  assert.equal((await owner.ended()).evidence, "released");
  await owner.close();
  const next = await b.own("s", { settle: (_, id) => settled.open(id) });
  assert.equal(await settled, next.owed[0].id);
});

test("leaving a held session's scope ends its hold, and another hold keeps it", async (world) => {
  const tenure = await world.open({ agents: { echo }, settings: { hold_grace_ms: 0 } });
  const held = await tenure.session("s", { agent: "echo" });
  const [hold, ended] = [await held.hold("window"), held.ended()];
  await held[Symbol.asyncDispose]();
  assert.ok((await held.waitUntil(({ holds }) => holds === 1)).owner);
  await hold[Symbol.asyncDispose]();
  assert.equal((await ended).ownerFence, held.fence);
  assert.equal((await tenure.show("s")).owner, null);
});

test("a turn that the loop leaves fails", async (world) => {
  const owner = await (await world.open()).own("s");
  const sent = [await owner.send("skipped"), await owner.send("unawaited"), await owner.send("thrown")];
  await assert.rejects(async () => {
    for await (const turn of owner.turns()) {
      if (turn.text === "unawaited") void turn.finish("fine");
      if (turn.text === "thrown") throw new Error("oops");
    }
  }, /oops/);
  const replies = await Promise.all(sent.map((one) => one.wait()));
  assert.deepEqual(
    replies.map(({ outcome }) => outcome),
    ["failed", "completed", "failed"],
  );
});

test("closing the host in the loop ends it", async (world) => {
  const tenure = await world.open();
  const owner = await tenure.own("s");
  await owner.send("quit");
  for await (const turn of owner.turns()) if (turn.text === "quit") await tenure.close();
});

test("work gives the app's own commands in order with input", async (world) => {
  const owner = await (await world.open()).own("s");
  const applied = await owner.request("rename", { new_name: "x" }, { key: "k" });
  const rejected = await owner.request("explode");
  await owner.send("last");
  for await (const work of owner.work()) {
    if (work.type === "turn") await work.fail("no").then(() => owner.release());
    else if (work.type === "request" && work.kind === "rename") await work.apply(note(work.payload));
    else await work.reject("not here");
  }
  assert.equal((await applied.wait()).turn, null);
  await assert.rejects(rejected.wait(), { code: "command_rejected", message: /not here/ });
  assert.deepEqual(await owner.content(applied.receipt.id), { app: { kind: "rename", payload: { new_name: "x" } } });
  assert.deepEqual((await collect(owner.events())).find(({ type }) => type === "app").data, { new_name: "x" });
});

test("commits have guards, and compaction changes the context", async (world) => {
  const tenure = await world.open();
  const [owner, other] = [await tenure.own("s"), await tenure.create("other")];
  const [first, second] = [await owner.commit(note(1)), await owner.commit(note(1))];
  assert.equal(second.head, first.head + 1);
  await refused(owner.commit(note(2), { expectedHead: first.head }), "head_moved");
  const turn = await owner.startTurn("hi");
  await refused(owner.commit(note(2), { noActiveTurn: true }), "turn_active");
  await turn[Symbol.asyncDispose]();
  await owner.commit([], { kills: [other.id] });
  assert.equal((await other.info()).status, "killed");
  await owner.compact("so far", (await owner.info()).head);
  assert.deepEqual(
    (await collect(owner.context())).map(({ type, text }) => [type, text]),
    [["summary", "so far"]],
  );
});
