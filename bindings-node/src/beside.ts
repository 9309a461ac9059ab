// Loads code when it is first used, because compiling all of it would cost more than opening a store.

interface Modules {
  "./objects.js": typeof import("./objects.js");
  "node:path": typeof import("node:path");
}

/** Each build defines it as the `require` of its own file. */
declare const ownRequire: <Name extends keyof Modules>(name: Name) => Modules[Name];

export const requireBeside = ownRequire;

let loaded: Modules["./objects.js"] | undefined;

export const objects = () => (loaded ??= requireBeside("./objects.js"));
