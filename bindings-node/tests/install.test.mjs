// Both ways to install, outside the checkout. The native library is the one that is already built.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, test } from "./support.mjs";

const DIST = join(ROOT, "bindings-node/dist");
const LIBRARY = join(
  DIST,
  readdirSync(DIST).find((name) => name.endsWith(".node")),
);
const SLOW = { timeout: 600_000 };

/** A copy, because building in the checkout would take its `dist` from the other tests. */
function checkout(world) {
  for (const name of ["package.json", "package-lock.json", ".npmrc", ".gitignore", "bindings-node"]) {
    cpSync(join(ROOT, name), world.path(`checkout/${name}`), { recursive: true, filter: (path) => path !== DIST });
  }
  return world.path("checkout");
}

async function installs(world, args, env) {
  const cwd = world.path("app");
  mkdirSync(cwd);
  world.write("app/package.json", "{}");
  await world.start(["npm", "install", "--no-audit", "--no-fund", ...args], { cwd, env }).output();
  assert.deepEqual(
    readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith(".")),
    ["tenure"],
  );
  cpSync(join(ROOT, "bindings-node/examples/fan-out.mjs"), join(cwd, "main.mjs"));
  assert.match(await world.start([process.execPath, "main.mjs"], { cwd }).output(), /^Add tests: done/);
  assert.match(await world.start([join(cwd, "node_modules/.bin/tenure"), "show", "release"]).output(), /parked/);
}

/** An environment whose `cargo` is this shell script. */
function withCargo(world, script) {
  mkdirSync(world.path("bin"));
  world.write("bin/cargo", `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { ...process.env, PATH: `${world.path("bin")}:${process.env.PATH}`, TENURE_NODE_LIBRARY: "" };
}

test(
  "a packed tarball installs with no Rust and no network",
  async (world) => {
    const [cwd, env] = [checkout(world), withCargo(world, "exit 1")];
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    const tarball = await world
      .start(["npm", "pack", "--silent"], { cwd, env: { ...env, TENURE_NODE_LIBRARY: LIBRARY } })
      .output();
    await installs(world, ["--offline", "--cache", world.path("cache"), join(cwd, tarball)], env);
  },
  SLOW,
);

test(
  "installing from git builds with cargo, in CARGO_TARGET_DIR",
  async (world) => {
    const [cwd, target] = [checkout(world), world.path("target")];
    const env = withCargo(
      world,
      `[ "$*" = "build --release --locked --package tenure-node --target-dir ${target}" ] || exit 1
    mkdir -p "${target}/release" && cp "${LIBRARY}" "${target}/release/libtenure_node.so"`,
    );
    const git = (...args) =>
      world.start(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd }).output();
    for (const args of [["init"], ["add", "."], ["commit", "--message", "Copy"]]) await git(...args);
    await installs(world, ["--prefer-offline", `git+file://${cwd}`], { ...env, CARGO_TARGET_DIR: target });
  },
  SLOW,
);
