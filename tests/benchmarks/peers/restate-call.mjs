// The median time of a keyed Restate call, and its rate with many callers. The data goes in the current folder.
// `run` starts it in a network namespace of its own, where Restate's default ports are free.
import assert from "node:assert/strict";
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createRequire } from "node:module";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const [INGRESS_PORT, ADMIN_PORT] = [8080, 9070];
const INPUT = "x".repeat(100);
const CALLERS = 64;
const [WARM_UP_MS, SEQUENTIAL_MS, CONCURRENT_MS, TIMEOUT_MS] = [8000, 6000, 4000, 60_000];

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "start this through `run`, which gives it only loopback");
const require = createRequire(import.meta.url);
// A light client, because it shares the processor with the server.
const agent = new Agent({ keepAlive: true, noDelay: true });

function post(port, path, body, headers) {
  return new Promise((resolve, reject) => {
    const options = { host: "127.0.0.1", port, path, method: "POST", agent, timeout: TIMEOUT_MS };
    const sent = request({ ...options, headers: { "content-type": "application/json", ...headers } }, (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (chunk) => (text += chunk));
      response.on("end", () => (response.statusCode < 300 ? resolve(text) : reject(new Error(`${path}: ${text}`))));
    });
    sent.on("timeout", () => sent.destroy(new Error(`${path}: no answer`)));
    sent.on("error", reject).end(JSON.stringify(body));
  });
}

const call = async (object, key, input) => JSON.parse(await post(INGRESS_PORT, `/echo/${object}/call`, input, { "idempotency-key": key }));

async function whenReady(attempt) {
  for (const deadline = performance.now() + TIMEOUT_MS; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

let keys = 0;

/** Each caller calls its own object, one call at a time. */
async function measure(callers, ms) {
  const times = [];
  const begun = performance.now();
  async function caller(_, object) {
    for (let started; (started = performance.now()) < begun + ms; ) {
      const output = await call(object, `call-${keys++}`, INPUT);
      times.push(performance.now() - started);
      assert.equal(output, INPUT);
    }
  }
  await Promise.all(Array.from({ length: callers }, caller));
  const perSecond = (times.length * 1000) / (performance.now() - begun);
  return { perSecond, medianUs: times.sort((a, b) => a - b)[times.length >> 1] * 1000 };
}

const program = require.resolve(`@restatedev/restate-server-linux-${process.arch}/bin/restate-server`);
const server = spawn(program, ["--no-logo", "--config-file", require.resolve("./restate.toml")], { stdio: ["ignore", 2, 2] });
// By default, the SDK logs two lines for each call.
const service = fork(require.resolve("./restate-service.mjs"), { env: { NODE_ENV: "production", RESTATE_LOGGING: "ERROR" }, stdio: ["ignore", 2, 2, "ipc"] });
const exits = [server, service].map((child) => once(child, "exit"));
const stop = () => [server, service].forEach((child) => child.kill("SIGKILL"));
process.on("exit", stop).on("SIGTERM", () => process.exit(1));
try {
  const [port] = await once(service, "message", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  await whenReady(() => post(ADMIN_PORT, "/deployments", { uri: `http://127.0.0.1:${port}` }));
  await whenReady(() => call(0, "repeated", "first"));
  assert.equal(await call(0, "repeated", "second"), "first", "a key must run once");

  // Many callers warm the compiler of the service and of the client soonest.
  await measure(CALLERS, WARM_UP_MS);
  const { perSecond } = await measure(CALLERS, CONCURRENT_MS);
  const { medianUs } = await measure(1, SEQUENTIAL_MS);
  const pinned = require("./package.json").devDependencies;
  const versions = {
    restate_server: pinned["@restatedev/restate-server"],
    restate_sdk: pinned["@restatedev/restate-sdk"],
    node: process.versions.node,
  };
  console.log(JSON.stringify({ restate_call_us: Math.round(medianUs), restate_calls_per_second: Math.round(perSecond), versions }));
} finally {
  stop();
  await Promise.all(exits);
}
