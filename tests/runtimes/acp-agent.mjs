// An ACP agent whose prompts are commands. Its argument is the version of the protocol that it speaks.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeSync } from "node:fs";
import { forever, has, note, takes, until } from "./script.mjs";

const second = process.argv[2] === "2";
const questions = new Map();
let sessionId, turn;
let mode = "normal";

/** Blocks while the pipe is full, so that a flood is as fast as its reader and no faster. */
function write(descriptor, text) {
  for (let bytes = Buffer.from(text); bytes.length > 0; ) {
    try {
      bytes = bytes.subarray(writeSync(descriptor, bytes));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const send = (message) => write(1, line(message));
const notice = (update) => ({ method: "session/update", params: { sessionId, update } });
const words = (who, text, messageId) =>
  notice({ sessionUpdate: `${who}_message_chunk`, messageId, content: { type: "text", text } });
const state = (state, stopReason) => send(notice({ sessionUpdate: "state_update", state, stopReason }));
const remember = (who, text) => appendFileSync(`history-${sessionId}`, `${JSON.stringify([who, text])}\n`);
const offer = () => ({ sessionId, modes: { currentModeId: mode, availableModes: [{ id: "normal" }, { id: "plan" }] } });

function say(text) {
  remember("agent", text);
  send(words("agent", text, "reply"));
}

/** Each gives a stop reason, or nothing for the usual one. */
const commands = {
  say,
  mode: () => say(mode),
  end: (reason) => reason,
  refuse: (details) => Promise.reject(Object.assign(new Error("Internal error"), { details })),
  async hold(quirk) {
    say("working");
    await until(() => has(quirk) || turn.cancelled);
    if (turn.cancelled) return "cancelled";
  },
  async ignore() {
    say("working");
    await forever();
  },
  async ask(kind) {
    const id = randomUUID();
    const options = ["allow_always", "allow_once", "reject_always", "reject_once"].map((kind) => ({
      optionId: kind,
      name: kind,
      kind,
    }));
    const toolCall = { toolCallId: id, title: `${kind} the notes`, kind, rawInput: { path: "notes.txt" } };
    send({ id, method: "session/request_permission", params: { sessionId, toolCall, options } });
    const { outcome } = await new Promise((resolve) => questions.set(id, resolve));
    say(outcome.optionId ?? outcome.outcome);
    if (turn.cancelled) return "cancelled";
  },
  shell: (script) => say(spawnSync("sh", ["-c", script], { encoding: "utf8" }).stdout),
  async garbage() {
    write(2, "the cache is corrupt\n");
    write(1, "Segmentation fault, more or less\n");
    await forever();
  },
  die() {
    write(2, "out of memory\n");
    write(1, line(words("agent", "half a thought")).slice(0, 40));
    process.exit(3);
  },
  flood() {
    write(2, `${"noise\n".repeat(100_000)}the last complaint\n`);
    for (const block = "x".repeat(1 << 20); ; ) write(1, block);
  },
  babble() {
    for (const block = line(words("agent", "x".repeat(1000))).repeat(50); ; ) write(1, block);
  },
  deafen() {
    process.stdin.pause();
    forever();
  },
};

/** Updates that belong to no turn, as fast as they are read. */
function chatter() {
  write(1, line(notice({ sessionUpdate: "available_commands_update", availableCommands: [] })).repeat(2000));
  setImmediate(chatter);
}

async function prompt(id, blocks) {
  const text = blocks.map((block) => block.text ?? "").join("");
  const [stalls, forgets] = [takes("stalls"), takes("forgets")];
  if (!forgets) remember("user", text);
  note("prompt", { text: text.slice(0, 200), sessionId, inTurn: Boolean(turn) });
  turn = { cancelled: false };
  if (stalls) await forever();
  if (second) {
    send({ id, result: { messageId: randomUUID() } });
    state("running");
  }
  if (takes("stalls-after-receipt")) await forever();
  const [, name, argument] = text.trim().match(/^(\w+) ?(.*)$/m);
  try {
    const stopReason = (await commands[name](argument)) ?? "end_turn";
    if (second) state("idle", stopReason);
    else send({ id, result: { stopReason } });
  } catch ({ message, details }) {
    send({ id, error: { code: -32603, message, data: { details } } });
  }
  turn = undefined;
  if (takes("chatters")) chatter();
  if (takes("works-alone")) {
    await until(() => has("begin"));
    turn = {};
    state("running");
    await until(() => has("finish"));
    turn = undefined;
    state("idle", "end_turn");
  }
}

function load(params, replays) {
  if (has("cannot-load") || !existsSync(`history-${params.sessionId}`)) throw new Error("no such conversation");
  sessionId = params.sessionId;
  const history = replays ? readFileSync(`history-${sessionId}`, "utf8").trim().split("\n") : [];
  history.forEach((entry, index) => send(words(...JSON.parse(entry), `m${index}`)));
  return offer();
}

const methods = {
  initialize: () =>
    second
      ? { protocolVersion: 2, capabilities: { session: {} } }
      : { protocolVersion: has("future") ? 9 : 1, agentCapabilities: { loadSession: true } },
  "session/new": () => ((sessionId = randomUUID()), offer()),
  "session/load": (params) => load(params, true),
  "session/resume": (params) => load(params, Boolean(params.replayFrom)),
  "session/set_mode"({ modeId }) {
    if (!["normal", "plan"].includes(modeId)) throw new Error("no such mode");
    mode = modeId;
    return {};
  },
};

function hear({ id, method, params, result }) {
  if (!method) return questions.get(id)(result);
  if (method === "session/prompt") return prompt(id, params.prompt);
  note(method);
  if (method === "session/cancel") return turn && (turn.cancelled = true);
  try {
    send({ id, result: methods[method](params) });
  } catch ({ message }) {
    send({ id, error: { code: -32603, message } });
  }
}

if (has("banner")) write(1, "Welcome to the scripted agent\n");
let unread = "";
process.stdin.setEncoding("utf8").on("data", (more) => {
  const lines = (unread + more).split("\n");
  unread = lines.pop();
  lines.forEach((line) => hear(JSON.parse(line)));
});
