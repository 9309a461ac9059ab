/// <reference lib="esnext.disposable" preserve="true" />
export {
  Children,
  type ChildWaitOptions,
  type DelegateOptions,
  Delegation,
  type RefreshOptions,
  type RequestOptions,
  type Tasks,
} from "./children.js";
export type { OwnOptions } from "./claim.js";
export type { Content } from "./content.js";
export { TenureError } from "./error.js";
export type * from "./generated/values.js";
export { Held, Terminal } from "./held.js";
export { command } from "./native.js";
export { type AgentFunction, open, type OpenOptions, type Prepare, type Recipe } from "./open.js";
export type { EventOptions, KeyOptions, WaitOptions } from "./options.js";
export { Owner, type Work } from "./owner.js";
export { type CommitOptions, Ownership } from "./ownership.js";
export { Launch, Process, type Run, type Runtime, type TurnEnd } from "./runtime.js";
export { Sent } from "./sent.js";
export { type ForkOptions, Hold, type SendOptions, Session } from "./session.js";
export { type GcOptions, Tenure } from "./tenure.js";
export { AppRequest, Turn } from "./turn.js";
