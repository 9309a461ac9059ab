import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { echo, gate, refused, test } from "./support.mjs";

const texts = ({ children }) => children.map(({ result }) => result.text);

test("a turn's default request key follows its input and its tasks", async (world) => {
  const owner = await (await world.open({ agents: { echo } })).own("s");
  const [turn, options] = [await owner.startTurn("one"), { agent: "echo" }];
  const first = await turn.delegate({ a_b: "x", c: "y" }, options);
  const again = await turn.delegate(
    [
      { task: "y", key: "c", agent: "echo" },
      { key: "a_b", task: "x" },
    ],
    options,
  );
  const other = await turn.delegate({ d: "z" }, options);
  assert.deepEqual(
    [first, again, other].map(({ answer }) => answer.replayed),
    [false, true, false],
  );
  assert.deepEqual(texts(await first.wait()), ["X", "Y"]);
  await turn.delegate({ e: "1" }, { ...options, requestKey: "mine" });
  await refused(turn.delegate({ f: "2" }, { ...options, requestKey: "mine" }), "request_key_reused");
  await turn.finish();
  assert.deepEqual(texts(await other.wait()), ["Z"]);
  const { answer } = await (await owner.startTurn("two")).delegate({ d: "z" }, options);
  assert.deepEqual([answer.replayed, answer.results[0].outcome], [false, "reused"]);
});

test("a turn's default request key is the same in every language, for any line ends and order", async (world) => {
  const tasks = (text) => [
    { task: "x", key: "a", timeoutMs: 1500, worktree: false },
    { key: "b", task: text, context: null, focus: { kind: "brief", id: "b", version: 1, digest: "d1", text: null } },
  ];
  const turn = await (await (await world.open({ agents: { echo } })).own("s")).startTurn("plan");
  await turn.delegate(tasks("é\n😀"), { agent: "echo" });
  assert.ok((await turn.delegate(tasks("e\u0301\r\n😀").reverse(), { agent: "echo" })).answer.replayed);
  const requestKey = "turn-0559b99e784c97a64f0bbcb193d";
  assert.ok((await turn.children.delegate(tasks("é\n😀"), { agent: "echo", requestKey })).answer.replayed);
  await turn.finish();
});

test("children are listed, served, steered and released by capability", async (world) => {
  const tenure = await world.open({ agents: { echo } });
  const parent = await tenure.create("s", { agent: "echo" });
  const children = tenure.children(await parent.mint());
  assert.equal(await children.parent(), parent.id);
  const focus = { kind: "brief", id: "b", version: 1, digest: "d1" };
  await tenure.publishFocus(focus);
  const request = await tenure.parseRequest(
    JSON.stringify({ request_key: "r", delegations: [{ key: "a", task: "x", focus }] }),
  );
  await children.delegate(request.delegations, { requestKey: request.requestKey });
  assert.equal((await children.wait(["a"], { timeoutMs: 1 })).settled, false);
  await children.serve();
  assert.deepEqual(texts(await children.wait()), ["X"]);

  const newer = { ...focus, version: 2, digest: "d2" };
  await tenure.publishFocus(newer);
  const [{ epoch, currentFocus }] = (await children.list({ keys: ["a"] })).children;
  assert.equal(currentFocus.version, 2);
  await refused(children.send("a", "more", { requestKey: "s1" }), "context_stale");
  await children.refresh("a", { requestKey: "f", expectedEpoch: epoch, focus: newer });
  const { id } = await children.send("a", "more", { requestKey: "s2" });
  assert.match((await children.wait()).children[0].latest.text, /MORE/);
  await refused(children.resolve("a", id, "resend", { requestKey: "v" }), "invalid_request");
  assert.equal((await children.release(["a"], { requestKey: "x" })).results[0].outcome, "released");
  assert.deepEqual((await children.releaseDormant(5, { requestKey: "y" })).results, []);
  await assert.rejects(tenure.parseRequest("{}"), ({ issues }) => issues.length === 2);
});

test("prepare gives a child its directory, and cleans up after it", async (world) => {
  const cleaned = gate();
  const prepare = {
    root: world.folder,
    prepare({ session }) {
      mkdirSync(`${this.root}/${session}`, { recursive: true });
      return `${this.root}/${session}`;
    },
    clean: ({ path }) => cleaned.open(path),
  };
  const { children } = await (await world.open({ prepare, agents: { pwd: { command: ["pwd"] } } })).own("s");
  const { results } = (await children.delegate({ a: "x" }, { requestKey: "r", agent: "pwd" })).answer;
  assert.deepEqual(texts(await children.wait()), [`${world.path(results[0].session)}\n`]);
  await children.release(["a"], { requestKey: "x" });
  assert.equal(await cleaned, world.path(results[0].session));
});

test("a parent waits for whichever child finishes first", async (world) => {
  const owner = await (await world.open({ agents: { echo, stays: (turn) => turn.stopping() } })).own("s");
  const tasks = [
    { key: "quick", task: "x", agent: "echo" },
    { key: "slow", task: "y", agent: "stays" },
  ];
  await owner.children.delegate(tasks, { requestKey: "r" });
  const page = await owner.children.waitUntil(({ children }) => children.some(({ settled }) => settled));
  assert.deepEqual(
    page.children.map(({ settled }) => settled),
    [true, false],
  );
});
