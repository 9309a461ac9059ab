// The options of `open` that hold an app's agents and their callbacks.
import type { Target } from "./callbacks.js";
import * as shapes from "./generated/shapes.js";
import type { Agent, Workspace } from "./generated/values.js";
import type { Runtime } from "./runtime.js";
import * as s from "./shape.js";
import { type Delivered, type Turn, withTurn } from "./turn.js";

/** An agent in this process. What it returns is the end of its reply, and if it throws, the turn fails. */
export type AgentFunction = (turn: Turn) => string | void | Promise<string | void>;

export interface Recipe extends Omit<Agent, "env"> {
  /** Variables for the agent, or the names of those that it needs from the host's environment. Only names are stored. */
  env?: Record<string, string> | readonly string[];
  /** The agent, in place of a command. */
  run?: AgentFunction;
}

/** Gives children their working directories. Both must be safe to run again. */
export interface Prepare {
  /** Runs before a child's first start, and gives the directory that it is to work in. */
  prepare(workspace: Workspace): string | Promise<string>;
  /** Runs after the child is closed and its run is gone, until it succeeds. */
  clean?(workspace: Workspace): unknown;
}

export const agent = (value: unknown, name: string) => {
  if (typeof value === "function") return { run: value as AgentFunction };
  const { run, env, ...rest } = s.isObject(value) ? value : s.wrong(name, "a recipe or a function", value);
  const names = Array.isArray(env);
  return {
    recipe: shapes.Agent(names ? { ...rest, env } : rest, name),
    values: names ? undefined : s.optional(s.map(s.text))(env, `${name}.env`),
    run: s.optional(s.callable)(run, `${name}.run`) as AgentFunction | undefined,
  };
};

export const runtime = (value: unknown, name: string) => {
  s.callable((value as Partial<Runtime> | null | undefined)?.start, `${name}.start`);
  return value as Runtime;
};

export const preparer = (value: unknown, name: string) => {
  const hooks = typeof value === "function" ? { prepare: value } : s.object(value, name);
  s.callable(hooks.prepare, `${name}.prepare`);
  s.optional(s.callable)((hooks as Partial<Record<"clean", unknown>>).clean, `${name}.clean`);
  return hooks as unknown as Prepare;
};

export const functionTarget = (run: AgentFunction): Target => ({
  invoke: async (_, delivered: Delivered, host) =>
    s.optional(s.text)(await withTurn(host.handle, delivered, run), "what an agent's function returns"),
});

export const prepareTarget = (hooks: Prepare): Target => ({
  invoke: async (method, workspace: Workspace) =>
    method === "clean"
      ? void (await hooks.clean?.(workspace))
      : s.text(await hooks.prepare(workspace), "what prepare returns"),
});
