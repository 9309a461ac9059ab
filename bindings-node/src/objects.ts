// What opening a store does not need. It is a bundle of its own, with its own copy of each module that it shares with
// the entry, so it reaches whatever has state only through a `Handle`.
export { agent, functionTarget, prepareTarget, preparer, runtime } from "./agents.js";
export { Children } from "./children.js";
export { acquire } from "./claim.js";
export * as shapes from "./generated/shapes.js";
export { Held } from "./held.js";
export { doctorOptions, eventOptions, gcOptions } from "./options.js";
export { Owner } from "./owner.js";
export { runtimeTarget } from "./runtime.js";
export { answer, sessionAt } from "./session.js";
export { events, stream } from "./streams.js";
