// What Tenure and acpx each add to a warm prompt, and how long each takes to say how a session stands.
//
//   npm ci --prefix tests/benchmarks/acpx
//   TENURE=target/release/tenure node tests/benchmarks/acpx.mjs [ROUNDS]     # on Node 22.13 or later, for acpx
//
// The agent answers at once. A real one's time is the same on all sides, and varies by more than Tenure adds.
// A second of acpx's time is a fixed wait for late updates after each reply.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

assert.ok(process.env.TENURE, "set TENURE to the path of the tenure binary");
assert.ok(parseInt(process.versions.node) >= 22, "acpx needs Node 22.13 or later");
const TENURE = resolve(process.env.TENURE);
const ROUNDS = Number(process.argv[2] ?? 31);
assert.ok(Number.isInteger(ROUNDS) && ROUNDS > 0, "the number of rounds must be a positive integer");
const WARM_UP_ROUNDS = 3;
const AGENT = fileURLToPath(new URL("acpx/agent.mjs", import.meta.url));
const ACPX = fileURLToPath(new URL("acpx/node_modules/acpx/dist/cli.js", import.meta.url));

// The stores go beside the executable, because the temporary folder may be in memory, where a sync is free.
const home = mkdtempSync(join(dirname(TENURE), "acpx-"));
const place = { cwd: home, env: { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, TENURE_PROJECT: "bench" } };
const run = (program, args) => execFileSync(program, args, { ...place, encoding: "utf8", stdio: "pipe", timeout: 60_000 });
const tenure = (...args) => run(TENURE, args);
const acpx = (...args) => run(process.execPath, [ACPX, "--agent", `node ${JSON.stringify(AGENT)}`, "--format", "quiet", ...args]);

async function driveDirectly(agent) {
  const lines = createInterface(agent.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function call(method, params) {
    agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    for (let text = ""; ; ) {
      const message = JSON.parse((await lines.next()).value);
      if (message.id === id) return { ...message.result, text };
      text += message.params.update.content.text;
    }
  }
  await call("initialize", { protocolVersion: 1 });
  const { sessionId } = await call("session/new", { cwd: home, mcpServers: [] });
  return async () => (await call("session/prompt", { sessionId, prompt: [{ type: "text", text: "hi" }] })).text;
}

/** The median of each job in milliseconds, and all that it printed. The jobs take turns, so that drift affects all alike. */
async function measure(jobs) {
  const samples = jobs.map(() => ({ times: [], outputs: new Set() }));
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [index, job] of jobs.entries()) {
      const started = performance.now();
      const output = await job();
      if (round < 0) continue;
      samples[index].times.push(performance.now() - started);
      samples[index].outputs.add(output.trim());
    }
  }
  return samples.map(({ times, outputs }) => ({ ms: times.sort((a, b) => a - b)[times.length >> 1], outputs: [...outputs].join() }));
}

const time = (ms) => `${ms.toFixed(1)}ms`;
const row = (work, figure, baseline, target, met) => console.log(`| ${work} | ${figure} | ${baseline} | ${target} | ${met ? "met" : "MISSED"} |`);

writeFileSync(join(home, "tenure.toml"), `[agents.instant]\nruntime = "acp"\ncommand = ${JSON.stringify(["node", AGENT])}\n`);
tenure("--config", "tenure.toml", "create", "s", "--agent", "instant");
const agent = spawn(process.execPath, [AGENT], place);
const owner = spawn(TENURE, ["run", "s", "--headless"], { ...place, stdio: "ignore" });
const ownerExits = once(owner, "exit");
try {
  acpx("sessions", "new");
  const prompts = await measure([await driveDirectly(agent), () => tenure("send", "s", "hi", "--wait"), () => acpx("prompt", "hi")]);
  for (const { outputs } of prompts) assert.match(outputs, /^pid \d+$/, "one warm agent answers every prompt");
  const [direct, ours, theirs] = prompts.map(({ ms }) => ms);
  const [added, peerAdded] = [ours - direct, theirs - direct];
  row(
    "Warm `tenure send --wait`, over driving the agent directly",
    `+${time(added)} (1/${(peerAdded / added).toFixed(0)})`,
    `acpx: +${time(peerAdded)}; directly: ${time(direct)}`,
    "tenure adds at most a twentieth of what acpx adds",
    added * 20 <= peerAdded,
  );

  const [show, status] = (await measure([() => tenure("show", "s"), () => acpx("status")])).map(({ ms }) => ms);
  row("`tenure show`", `${time(show)} (${(status / show).toFixed(0)}× faster)`, `\`acpx status\`: ${time(status)}`, "40× faster", show * 40 <= status);
} finally {
  agent.kill();
  owner.kill();
  await ownerExits;
  // This ends the process in which acpx keeps the session warm.
  acpx("sessions", "close");
  rmSync(home, { recursive: true });
}
