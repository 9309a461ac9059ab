import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { collect, echo, find, gate, refused, reply, scripted, test } from "./support.mjs";

test("a host says what it was opened with", async (world) => {
  const config = world.write("tenure.toml", '[agents.from_file]\ncommand = ["cat"]\n');
  const tenure = await world.open({
    user: "ann",
    config,
    settings: { max_runs: 3 },
    agents: { my_Agent: { command: ["cat"], readOnly: true } },
  });
  assert.deepEqual(
    [tenure.project, tenure.store, tenure.party.pid, tenure.capability],
    ["test", world.store, process.pid, null],
  );
  assert.deepEqual([tenure.setting("max_runs"), tenure.setting("nothing")], [3, null]);
  const recipes = new Map((await tenure.recipes()).map((recipe) => [recipe.name, recipe]));
  assert.ok(recipes.has("from_file") && recipes.get("my_Agent").readOnly);
  assert.equal((await (await tenure.create()).info()).user, "ann");
});

test("an app's JSON and names pass through untouched", async (world) => {
  const json = JSON.parse('{"snake_case":{"camelCase":[1.5,null,"日😀"]},"__proto__":{"a_b":1}}');
  const agents = {
    my_env: { command: ["sh", "-c", "printf %s $my_VarName"], env: { my_VarName: "v" }, options: json },
  };
  const session = await (await world.open({ agents })).session("s", { agent: "my_env", metadata: json });
  const { metadata, agent } = await session.info();
  assert.deepEqual([metadata, agent.options, agent.env], [json, json, ["my_VarName"]]);
  assert.equal((await reply(session, "x")).text, "v");
  await session.setMetadata({ at: new Date(0), absent: undefined });
  assert.deepEqual((await session.info()).metadata, { at: "1970-01-01T00:00:00.000Z" });
});

test("a function streams every kind of output", async (world) => {
  async function run(turn) {
    await turn.think("hm");
    await turn.toolCall({ id: "1", title: "ls", status: "completed", detail: { exit_code: 0 } });
    await turn.say(`${turn.parts.flatMap(Object.keys)} `);
    await turn.usage({ inputTokens: 3 });
    await refused(turn.finish("not mine to end"), "invalid_request");
    return (await turn.session.info()).agent.model;
  }
  const session = await (await world.open({ agents: { fn: { run, model: "m1" } } })).session("s", { agent: "fn" });
  const image = world.write("a.png", Buffer.from("89504e470d0a1a0a", "hex"));
  const sent = await session.send(["look", { image }, { file: world.write("a.txt", "text") }]);
  const first = await find(sent);
  const rest = await collect(sent);
  assert.deepEqual([first.type, first.parts[1].image.mediaType], ["turn-started", "image/png"]);
  assert.deepEqual(
    rest.map(({ type }) => type),
    ["thought", "tool-call", "text", "usage", "text", "turn-ended"],
  );
  assert.deepEqual([rest[1].detail, rest[3].inputTokens], [{ exit_code: 0 }, 3]);
  assert.equal((await sent.wait()).text, "text,image,file m1");
  assert.equal((await reply(session, first.parts)).text, "text,image,file m1");
});

test("whatever a function throws or returns, only its turn fails", async (world) => {
  const thrown = { error: new Error("broken"), null: null, bare: Object.create(null), surrogate: "\ud800" };
  const fn = ({ text }) => {
    if (text in thrown) throw thrown[text];
    return { number: 7, half: "\ud800" }[text];
  };
  const session = await (await world.open({ agents: { fn } })).session("s", { agent: "fn" });
  assert.equal((await reply(session, "error")).reason, "broken");
  for (const text of ["null", "bare", "surrogate", "number", "half"])
    assert.equal((await reply(session, text)).outcome, "failed");
  assert.equal((await reply(session, "nothing")).outcome, "completed");
});

test("a stop, an interrupt and a deadline each reach the function", async (world) => {
  const fn = (turn) =>
    turn.text === "quick" || turn.signal.aborted ? "" : once(turn.signal, "abort").then(() => turn.stopping());
  const tenure = await world.open({ agents: { fn } });
  const session = await tenure.session("s", { agent: "fn" });
  for (const end of [() => session.stop(), () => reply(session, "quick", { interrupt: true })]) {
    const sent = await session.send("slow");
    await find(sent);
    assert.equal(await tenure.hasWork(), true);
    await end();
    assert.equal((await sent.wait()).outcome, "stopped");
  }
  assert.notEqual((await reply(session, "slow", { turnTimeoutMs: 20 })).outcome, "completed");
  await tenure.drain();
});

test("a failure holds the inbox until it is resolved", async (world) => {
  const session = await (
    await world.open()
  ).session("s", { agent: { command: ["sh"] }, onFailure: "hold", cwd: world.folder });
  const failed = await reply(session, "exit 1");
  const next = await session.send("pwd");
  await refused(next.wait(), "inbox_held");
  assert.equal((await session.inspect(next.receipt.id)).state, "pending");
  assert.equal(await session.resolve(failed.input, "drop"), null);
  assert.equal((await next.wait()).text.trim(), world.folder);
});

test("a request for permission is followed and answered from an ancestor", async (world) => {
  const lead = async (turn) =>
    (await (await turn.delegate({ a: "a", b: "b" }, { agent: "asker" })).wait()).children
      .map(({ result }) => result.text)
      .join();
  const asker = async (turn) => String(await turn.ask({ title: turn.text, kind: "edit" }));
  const tenure = await world.open({ agents: { lead, asker } });
  const session = await tenure.session("s", { agent: "lead" });
  const [sent, requests] = [await session.send("go"), {}];
  for await (const request of session.followPermissions()) {
    assert.equal(requests[request.title], undefined);
    requests[request.title] = request;
    if (requests.a && requests.b) break;
  }
  assert.deepEqual([(await session.permissions()).length, (await tenure.permissions()).length], [2, 2]);
  assert.equal((await session.answer(requests.a, true)).state, "allowed");
  await (await tenure.get(requests.b.session)).answer(requests.b.id, false);
  await refused(tenure.answer(requests.b, true), "permission_settled");
  assert.equal((await sent.wait()).text, "true,false");
});

test("an ACP agent runs with the session's options", async (world) => {
  const agents = { acp: { runtime: "acp", command: scripted("acp-agent.mjs", "1") } };
  const session = await (await world.open({ agents })).session("s", { agent: "acp", mode: "plan", cwd: world.folder });
  await session.revive();
  assert.ok((await session.waitUntil(({ run }) => run?.pid)).run);
  assert.equal((await reply(session, "mode")).text, "plan");
});

test("a terminal shows its program, takes keys and detaches", async (world) => {
  const agent = { runtime: "pty", command: scripted("terminal-program.mjs"), terminal: { prompt: ">" } };
  const session = await (await world.open()).session("s", { agent, cwd: world.folder });
  const terminal = await session.attach(24, 80);
  await find(terminal, (bytes) => Buffer.from(bytes).includes(">"));
  const shown = collect(terminal);
  terminal.resize(30, 100);
  await terminal.write(new TextEncoder().encode("-hi").subarray(1));
  await terminal.write("\r");
  assert.equal((await find(session.events({ follow: true }), ({ type }) => type === "text")).delta, "heard hi");
  await terminal[Symbol.asyncDispose]();
  await shown;
  await refused(terminal.read(), "host_closed");
});

test("sessions are forked, parked, killed, deleted and collected", async (world) => {
  const tenure = await world.open({ agents: { echo }, settings: { park_window_ms: 0 } });
  const [telemetry, session] = [collect(tenure.telemetry()), await tenure.create("s", { agent: "echo" })];
  await tenure.serve();
  for (const text of ["one", "two"]) await reply(session, text);
  const fork = await session.fork("f", { at: { beforeTurn: 2 } });
  assert.deepEqual(
    (await collect(fork.context())).flatMap(({ delta }) => delta ?? []),
    ["ONE"],
  );
  await session.park();
  await session.waitUntil(({ status }) => status === "parked");
  const [first, second] = await collect(tenure.events());
  assert.deepEqual(await find(tenure.events({ after: first.position })), second);
  await tenure.kill(["s"]);
  await fork.delete();
  assert.equal(await tenure.gc({ killedForMs: 0 }), 2);
  const { position, ...listed } = await tenure.list();
  assert.deepEqual(listed, { sessions: [], damaged: [] });
  assert.deepEqual([position > 0, await collect(tenure.events({ after: position }))], [true, []]);
  await tenure.close();
  assert.ok((await telemetry).some((event) => event.session === session.id));
});

test("a store is backed up, and a project is moved", async (world) => {
  const [tenure, restored, moved] = await Promise.all(
    ["a", "b", "c"].map((name) => world.open({ store: world.path(name) })),
  );
  await (await tenure.create("s")).send("x");
  await tenure.backup(world.path("backup"));
  await tenure.export(world.path("export"));
  await refused(tenure.create("t"), "project_moved");
  await restored.restore(world.path("backup"));
  await moved.import(world.path("export"));
  assert.deepEqual([(await restored.show("s")).uncertain, (await moved.show("s")).pending], [[1], 1]);
  await tenure.cancelExport();
  await tenure.create("t");
  await Promise.all([tenure.ended(), tenure.close()]);
  await tenure.ended();
});

test("waitUntil does not spin on a number that JavaScript cannot hold", async (world) => {
  await world.cli("create", "s", "--metadata", '{"big":18446744073709551615,"float":1.0}', "--", "cat").output();
  const [session, looked] = [await (await world.open()).get("s"), gate()];
  let looks = 0;
  const waiting = session.waitUntil(({ status }) => (looks++, looked.open(), status === "killed"));
  await looked;
  for (let round = 0; round < 20; round++) await session.info();
  await session.kill();
  await waiting;
  assert.equal(looks, 2);
});

test("doctor finds a wrong index entry, and mends it only when asked", async (world) => {
  const first = await world.open();
  const { id } = await first.create("needle");
  assert.deepEqual(await first.doctor(), []);
  await first.close();
  const file = world.path("store/tenure.db");
  writeFileSync(file, readFileSync(file, "latin1").replaceAll("/name/needle", "/name/noodle"), "latin1");

  const tenure = await world.open();
  const missing = (findings) => findings.find(({ code }) => code === "missing_index");
  assert.equal(missing(await tenure.doctor()).repaired, false);
  await assert.rejects(tenure.get("needle"), { name: "TenureError" });
  assert.equal(missing(await tenure.doctor({ repair: true })).repaired, true);
  assert.deepEqual([await tenure.doctor(), (await tenure.get("needle")).id], [[], id]);
});
