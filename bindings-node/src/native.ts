// Finds the files that must be real ones: the native module and the command.
import { join } from "node:path";

export interface Realm {
  start(id: number, method: string, params: string): string | null;
  poll(id: number): string | null;
  cancel(id: number): void;
  forget(handle: number): void;
}

interface Native {
  Realm: new (wake: (id: number) => void) => Realm;
  runCommand(args: string[], itself: readonly string[]): number;
}

/** Only Electron's own file functions can read inside an archive. */
const unpacked = (file: string) => join(__dirname.replace(/\/app\.asar(?=\/|$)/, "$&.unpacked"), file);

/** The program and the first arguments that start this package's `tenure` command. It needs nothing on `PATH`. */
export const command: readonly string[] = Object.freeze([
  ...(process.versions.electron ? ["/usr/bin/env", "ELECTRON_RUN_AS_NODE=1"] : []),
  process.execPath,
  unpacked("cli.js"),
]);

export function load(): Native {
  const module = { exports: {} };
  process.dlopen(module, unpacked(`tenure-${process.platform}-${process.arch}.node`));
  return module.exports as Native;
}
