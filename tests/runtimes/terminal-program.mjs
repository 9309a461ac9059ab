// A terminal program with a prompt, which reports through hooks as Claude Code does. Its prompts are commands.
import { randomUUID } from "node:crypto";
import { appendFileSync, openSync, writeSync } from "node:fs";
import { has, note, takes, until } from "./script.mjs";

const [PASTE, END_PASTE] = ["\x1b[200~", "\x1b[201~"];
const resumed = process.argv.indexOf("--resume");
const session_id = resumed < 0 ? randomUUID() : process.argv[resumed + 1];
let [draft, unread, dialog, turn] = ["", "", has("dialog"), undefined];

const show = (text) => process.stdout.write(text);
const size = () => note("size", { rows: process.stdout.rows, columns: process.stdout.columns });

function hook(hook_event_name, fields, before = "") {
  appendFileSync(process.env.TENURE_HOOKS, `${before}${JSON.stringify({ hook_event_name, session_id, ...fields })}\n`);
}

function draw() {
  const body = dialog ? "\x1b[?25lTrust this folder? (y)" : turn ? "working" : `\x1b[?25h> ${draft.slice(-40)}`;
  show(`\x1b[2J\x1b[H${body.replaceAll("\n", " ")}`);
}

async function submit() {
  const prompt = draft;
  const [name, argument] = prompt.split(" ");
  note("prompt", { text: prompt, inTurn: Boolean(turn) });
  draft = "";
  if (name === "exit") process.exit(Number(argument));
  if (name === "crash") process.kill(process.pid, "SIGKILL");
  const own = (turn = { interrupted: false });
  hook("UserPromptSubmit", { prompt });
  if (name === "hold") await until(() => has(argument) || own.interrupted);
  turn = undefined;
  draw();
  if (name === "fail") hook("StopFailure", { error: "rate_limit" });
  else if (!own.interrupted) hook("Stop", { last_assistant_message: `heard ${prompt}` }, takes("noisy-hook") ? "oops\n" : "");
}

function press(key) {
  if (dialog) dialog = key !== "y";
  else if (key === "\r") takes("swallows-enter") || submit();
  else if (key === "\x03") turn && (turn.interrupted = true);
  else if (key === "\x15") draft = "";
  else draft += key;
}

function read(keys) {
  note("keys", { keys });
  unread += keys;
  while (unread && !PASTE.startsWith(unread)) {
    const end = unread.startsWith(PASTE) ? unread.indexOf(END_PASTE) : undefined;
    if (end < 0) break;
    if (end) draft += unread.slice(PASTE.length, end);
    else press(unread[0]);
    unread = unread.slice(end ? end + END_PASTE.length : 1);
    if (end && takes("dialog-on-paste")) dialog = true;
  }
  draw();
}

/** Holds a transcript open, as Codex does. */
function holdRollout() {
  const id = randomUUID();
  const record = { timestamp: new Date().toISOString(), type: "session_meta", payload: { id, source: "cli" } };
  writeSync(openSync(`rollout-2030-01-01T00-00-00-${id}.jsonl`, "a"), `${JSON.stringify(record)}\n`);
}

if (has("two-rollouts")) [1, 2].forEach(holdRollout);
process.stdin.setRawMode(true).setEncoding("utf8").on("data", read);
process.stdout.on("resize", size);
note("start", { arguments: process.argv.slice(2) });
size();
show(`\x1b[?1049h${has("no-pastes") ? "" : "\x1b[?2004h"}${has("reports-status") ? "\x1b]7501;state=idle\x07" : ""}`);
draw();
