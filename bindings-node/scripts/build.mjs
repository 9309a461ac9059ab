// Builds dist/. TENURE_NODE_LIBRARY names a native library that is already built; otherwise cargo builds one.
import assert from "node:assert/strict";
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
  const name = { darwin: "libtenure_node.dylib", win32: "tenure_node.dll" }[process.platform] ?? "libtenure_node.so";
  return join(target, "release", name);
}

/** Names stay, so that stack traces are readable. Whitespace goes, because reading it costs time at each start. */
function bundle(outfile, options) {
  const common = { absWorkingDir: home, bundle: true, platform: "node", target: "node20", metafile: true };
  const tight = { minifyWhitespace: true, lineLimit: 120 };
  return buildSync({ ...common, ...tight, outfile: join(dist, outfile), ...options }).metafile;
}

const library = process.env.TENURE_NODE_LIBRARY || compile();
rmSync(dist, { recursive: true, force: true });
run(process.execPath, [require.resolve("typescript/bin/tsc")]);
copyFileSync(library, join(dist, `tenure-${process.platform}-${process.arch}.node`));

// Each kind of module has an entry of its own, because loading one kind from the other costs more than the entry does.
const forRequire = { define: { ownRequire: "require" }, banner: { js: '"use strict";' } };
const entry = bundle("index.mjs", {
  entryPoints: ["src/index.ts"],
  format: "esm",
  define: { __dirname: "import.meta.dirname" },
  banner: {
    js: 'const ownRequire = (name) => process.getBuiltinModule("module").createRequire(import.meta.url)(name);',
  },
});
// A plain object needs none of esbuild's helpers, and a Node that takes this entry for `import` can read its names.
const names = entry.outputs["dist/index.mjs"].exports.join(", ");
const contents = `import { ${names} } from "./index.js"; module.exports = { ${names} };`;
bundle("index.js", { stdin: { contents, resolveDir: join(home, "src") }, ...forRequire });
writeFileSync(join(dist, "index.d.mts"), `export * from "./types/index.js";\n`);

const { inputs } = bundle("objects.js", { entryPoints: ["src/objects.ts"] });
assert.ok(!("src/native.ts" in inputs), "objects.ts would have a second copy of the entry's state");

bundle("cli.js", { entryPoints: ["src/cli.ts"], ...forRequire });
chmodSync(join(dist, "cli.js"), 0o755);

const forBrowsers = { platform: "browser", target: "es2022", format: "esm", define: { MODULE_URL: "import.meta.url" } };
bundle("view.mjs", { entryPoints: ["src/view.ts"], ...forBrowsers });
writeFileSync(join(dist, "view.d.mts"), `export * from "./types/view.js";\n`);
copyFileSync(join(home, "view/prebuilt/view_bg.wasm"), join(dist, "view_bg.wasm"));
