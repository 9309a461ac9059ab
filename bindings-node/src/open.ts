import { Callbacks, type Target } from "./callbacks.js";
import * as shapes from "./generated/shapes.js";
import type { Agent, Workspace } from "./generated/values.js";
import { Host } from "./handle.js";
import { command } from "./native.js";
import { begin, decode } from "./realm.js";
import { type Runtime, runtimeTarget } from "./runtime.js";
import * as s from "./shape.js";
import { type Facts, Tenure } from "./tenure.js";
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

/** Whatever is not set comes from the environment, as it does for the `tenure` command. */
export interface OpenOptions {
  /** Names this program to the others. */
  app: string;
  /** A folder, or a `postgres://` URL. By default `TENURE_STORE`, or `tenure` in the user's state folder. */
  store?: string;
  /** By default `TENURE_PROJECT`, or the git repository around the current directory, or `default`. */
  project?: string;
  /** A label for whoever the host acts for. By default the OS user. */
  user?: string;
  /** The file of agents and settings, or `false` for none. By default `TENURE_CONFIG`, or the user's `tenure.toml`. */
  config?: string | false;
  /** Limits and periods, spelled as in that file, such as `max_runs`. */
  settings?: Record<string, number>;
  /** Whether the app can put an agent's request for permission to a person. By default it is taken to. */
  attended?: boolean;
  agents?: Record<string, Recipe | AgentFunction>;
  /** Ways to drive agents, for recipes that name one as their `runtime`. */
  runtimes?: Record<string, Runtime>;
  prepare?: Prepare | Prepare["prepare"];
  /** How to start the `tenure` command, whose MCP server gives agents the delegation tools. By default the package's. */
  command?: readonly string[];
}

const agent = (value: unknown, name: string) => {
  if (typeof value === "function") return { run: value as AgentFunction };
  const { run, env, ...rest } = s.isObject(value) ? value : s.wrong(name, "a recipe or a function", value);
  const names = Array.isArray(env);
  return {
    recipe: shapes.Agent(names ? { ...rest, env } : rest, name),
    values: names ? undefined : s.optional(s.map(s.text))(env, `${name}.env`),
    run: s.optional(s.callable)(run, `${name}.run`) as AgentFunction | undefined,
  };
};

const runtime = (value: unknown, name: string) => {
  s.callable((value as Partial<Runtime> | null | undefined)?.start, `${name}.start`);
  return value as Runtime;
};

const preparer = (value: unknown, name: string) => {
  const hooks = typeof value === "function" ? { prepare: value } : s.object(value, name);
  s.callable(hooks.prepare, `${name}.prepare`);
  s.optional(s.callable)((hooks as Partial<Record<"clean", unknown>>).clean, `${name}.clean`);
  return hooks as unknown as Prepare;
};

const openOptions = s.record({
  app: s.text,
  store: s.optional(s.text),
  project: s.optional(s.text),
  user: s.optional(s.text),
  config: s.optional((value, name) => (value === false ? value : s.text(value, name))),
  settings: s.optional(s.map(s.count)),
  attended: s.optional(s.flag),
  agents: s.optional(s.map(agent)),
  runtimes: s.optional(s.map(runtime)),
  prepare: s.optional(preparer),
  command: s.optional(s.texts),
});

const functionTarget = (run: AgentFunction): Target => ({
  invoke: async (_, delivered: Delivered, host) =>
    s.optional(s.text)(await withTurn(host.handle, delivered, run), "what an agent's function returns"),
});

const prepareTarget = (hooks: Prepare): Target => ({
  invoke: async (method, workspace: Workspace) =>
    method === "clean"
      ? void (await hooks.clean?.(workspace))
      : s.text(await hooks.prepare(workspace), "what prepare returns"),
});

function mapValues<T, U>(from: Record<string, T>, change: (value: T) => U | undefined): Record<string, U | undefined> {
  return Object.fromEntries(Object.entries(from).map(([key, value]) => [key, change(value)]));
}

/** Opens a store, and makes it if it is missing. */
export async function open(options: OpenOptions): Promise<Tenure> {
  const { config, agents = {}, runtimes = {}, prepare, ...plain } = openOptions(options, "options");
  const callbacks = new Callbacks();
  const params = {
    ...plain,
    ...(config === false ? { no_config: true } : { config }),
    command: plain.command ?? command,
    agents: mapValues(agents, ({ recipe }) => recipe),
    env: mapValues(agents, ({ values }) => values),
    functions: mapValues(agents, ({ run }) => run && callbacks.add(functionTarget(run))),
    runtimes: mapValues(runtimes, (one) => callbacks.add(runtimeTarget(one))),
    prepare: prepare && callbacks.add(prepareTarget(prepare)),
  };
  const facts = decode<Facts>(await begin("open", JSON.stringify(params)));
  const host = new Host(facts.handle, callbacks);
  callbacks.listen(host);
  return new Tenure(host, facts);
}
