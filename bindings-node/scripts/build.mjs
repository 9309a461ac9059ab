// Builds dist/. TENURE_NODE_LIBRARY names a native library that is already built; otherwise cargo builds one.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const require = createRequire(import.meta.url);
const home = fileURLToPath(new URL("..", import.meta.url));
const dist = join(home, "dist");
// Standard output is npm's: `npm pack` prints the tarball's name there.
const run = (program, args) => execFileSync(program, args, { cwd: home, stdio: ["ignore", 2, 2] });

function compile() {
  const target = resolve(home, "..", process.env.CARGO_TARGET_DIR || "target");
  try {
    run("cargo", ["build", "--release", "--locked", "--package", "tenure-node", "--target-dir", target]);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    console.error("Building Tenure needs cargo. Install Rust, or install a packed tarball, which needs none.");
    process.exit(1);
  }
  return join(target, "release", `libtenure_node.${process.platform === "darwin" ? "dylib" : "so"}`);
}

const library = process.env.TENURE_NODE_LIBRARY || compile();
rmSync(dist, { recursive: true, force: true });
run(process.execPath, [require.resolve("typescript/bin/tsc")]);
copyFileSync(library, join(dist, `tenure-${process.platform}-${process.arch}.node`));
const entryPoints = ["src/index.ts", "src/cli.ts"];
buildSync({
  absWorkingDir: home,
  entryPoints,
  outdir: dist,
  bundle: true,
  platform: "node",
  target: "node20",
  keepNames: true,
});
chmodSync(join(dist, "cli.js"), 0o755);

// Both kinds of module share one set of classes. An `import` of the bundle would cost a scan for its exports.
const names = Object.keys(require(join(dist, "index.js"))).join(", ");
writeFileSync(
  join(dist, "index.mjs"),
  `import { createRequire } from "node:module";\nexport const { ${names} } = createRequire(import.meta.url)("./index.js");\n`,
);
writeFileSync(join(dist, "index.d.mts"), `export * from "./types/index.js";\n`);
