import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { recite, scratch, until, within } from "./harness.mjs";
import { gate, say, shell } from "./model.mjs";

const IN_TERMINAL = ["--agent", "codex", "--runtime", "pty"];

const asked = (box) => box.requests().map(({ prompt }) => prompt.trim());
const heard = (box) => box.requests().at(-1).prompts.map((prompt) => prompt.trim());

/** Types as a person does, who sees the text before pressing Enter. */
async function type(box, terminal, text) {
  terminal.stdin.write(`\x1b[200~${text}\x1b[201~`);
  await terminal.shows(text);
  await until("the draft to hold up input", async () => /empty prompt/.test((await box.show("s")).run?.occupied));
}

const atPrompt = (box) =>
  until("Codex's prompt", async () => {
    const { agent, run, head } = await box.show("s");
    const events = await box.events("s");
    const started = events.findLast(({ type }) => ["amended", "run-started"].includes(type))?.type === "run-started";
    return agent.runtime === "pty" && started && events.length === head && run?.occupied === null;
  });

test("a conversation goes from a chat to Codex's terminal and back", async (t) => {
  const box = await scratch(t);
  const chat = await box.own("s", "--agent", "codex");
  await box.send("s", "first");
  const { conversation } = await box.show("s");

  const terminal = box.terminal("run", "s", "--takeover", "--runtime", "pty");
  assert.equal((await chat.done()).status, 0);
  await terminal.shows("first");
  await atPrompt(box);
  await type(box, terminal, "typed");
  const { id } = await box.json("send", "s", "queued");
  const { pending, turn } = await box.show("s");
  assert.deepEqual([pending, turn], [1, null], "a draft holds up queued input");
  terminal.stdin.write("\r");
  assert.equal(await box.cli("wait", "s", "--input", String(id)), "first,typed,queued");
  await terminal.shows("first,typed,queued");

  await box.prompt("s", "back", "--takeover", "--runtime", "acp");
  assert.equal((await terminal.done()).status, 0);
  assert.deepEqual(heard(box), ["first", "typed", "queued", "back"]);
  assert.deepEqual(asked(box), ["first", "typed", "queued", "back"]);
  assert.equal((await box.show("s")).conversation, conversation);
  const replies = (await box.events("s", "text")).map(({ turn, delta }) => [turn, delta.split(",").length]);
  assert.deepEqual(replies, [[1, 1], [2, 2], [3, 3], [4, 4]]);
});

test("two terminals that start in one folder at once each get their own conversation", async (t) => {
  const box = await scratch(t);
  const names = ["left", "right"];
  assert.deepEqual(await Promise.all(names.map((name) => box.prompt(name, name, ...IN_TERMINAL))), names);
  const [left, right] = await Promise.all(names.map(box.show));
  assert.notEqual(left.conversation, right.conversation);
  for (const name of names) {
    await box.prompt(name, "again", "--runtime", "acp");
    assert.deepEqual(heard(box), [name, "again"]);
  }
});

test("nothing is typed at the dialog that asks whether to trust a repository", async (t) => {
  const box = await scratch(t);
  execFileSync("git", ["init", "--quiet", box.cwd], { env: { PATH: process.env.PATH, HOME: box.home } });
  await box.cli("create", "s", ...IN_TERMINAL);
  const { id } = await box.json("send", "s", "queued");
  const terminal = box.terminal("run", "s");
  await until("the dialog", async () => /dialog/.test((await box.show("s")).run?.occupied) && /trust/i.test(terminal.stdout));
  const { pending, turns } = await box.show("s");
  assert.deepEqual([pending, turns, asked(box)], [1, 0, []]);

  terminal.stdin.write("\r");
  assert.equal(await box.cli("wait", "s", "--input", String(id)), "queued");
});

test("with nobody at the trust dialog, the input fails and quotes the screen", async (t) => {
  const box = await scratch(t, recite, "[settings]\nstart_timeout_ms = 4000");
  execFileSync("git", ["init", "--quiet", box.cwd], { env: { PATH: process.env.PATH, HOME: box.home } });
  const { code, message } = await box.refusal(["run", "s", ...IN_TERMINAL, "--prompt", "queued"]);
  assert.equal(code, "start_failed");
  assert.match(message, /dialog.*trust/is);
  assert.deepEqual([(await box.show("s")).turns, asked(box)], [0, []]);
});

test("a prompt stays text in Codex's terminal, and stop interrupts its turn", async (t) => {
  const held = gate();
  const box = await scratch(t, ({ prompt }) => (prompt.trim() === "slow" ? held.hold() : say("fine")));
  await box.own("s", ...IN_TERMINAL);
  for (const text of ["/quit", "!touch made", "one\x1b[201~\rtwo\x03"]) assert.equal(await box.send("s", text), "fine");
  assert.deepEqual(asked(box), ["/quit", "!touch made", "one␛[201~\ntwo␃"]);
  assert.equal(box.has("made"), false);

  const { id } = await box.json("send", "s", "slow");
  await within("the model to be asked", held.reached);
  await box.cli("stop", "s");
  assert.equal((await box.refusal(["wait", "s", "--input", String(id)])).outcome, "stopped");
  assert.equal(await box.send("s", "again"), "fine");
  assert.equal((await box.events("s", "run-started")).length, 1);
});

test("a read-only session does not write in Codex's terminal", async (t) => {
  const box = await scratch(t, ({ result }) => (result === undefined ? shell("touch made") : say(result)));
  assert.match(await box.prompt("s", "write", ...IN_TERMINAL, "--read-only"), /Read-only file system|Permission denied/);
  assert.equal(box.has("made"), false);
});

test("Gemini's terminal takes prompts when its hooks report them", async (t) => {
  const box = await scratch(t, recite, '[agents.gemini.terminal]\ncommand = ["gemini"]\nplaceholder = "Type your message"');
  const settings = join(box.home, ".gemini/settings.json");
  const report = [{ hooks: [{ type: "command", command: 'cat >> "$TENURE_HOOKS"' }] }];
  writeFileSync(settings, JSON.stringify({ ...JSON.parse(readFileSync(settings)), hooks: { BeforeAgent: report, AfterAgent: report } }));
  await box.own("s", "--agent", "gemini", "--runtime", "pty");
  assert.equal(await box.send("s", "one"), "one");
  assert.equal(await box.send("s", "two"), "one,two");
  assert.notEqual((await box.show("s")).conversation, null);
});
