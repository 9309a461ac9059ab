#!/usr/bin/env node
// The `tenure` command.
import { command, load } from "./native.js";

// Agents would inherit it, and any Electron app that they started would run as Node.
delete process.env.ELECTRON_RUN_AS_NODE;

// Node's own handlers end the process before the command can leave in order. Removing a listener clears them.
const ignore = () => {};
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, ignore).off(signal, ignore);

process.exit(load().runCommand(["tenure", ...process.argv.slice(2)], command));
