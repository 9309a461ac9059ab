// The options of `own` and `session`.
import type { Callbacks } from "./callbacks.js";
import * as shapes from "./generated/shapes.js";
import type { Progress, SessionOptions, TakeoverMode } from "./generated/values.js";
import type { Host } from "./handle.js";
import type { WaitOptions } from "./options.js";
import { type Grant, Ownership } from "./ownership.js";
import * as s from "./shape.js";

/**
 * How to acquire a session, and what to make it with if it is missing. If it exists, all but the metadata still apply.
 * A callback may be async, and its `owner` can write under the fence until it ends.
 */
export interface OwnOptions extends SessionOptions, WaitOptions {
  /** Ask an owner to yield. `true` is `stop-turn`. */
  takeover?: boolean | TakeoverMode;
  /** How long the owner has to yield to a takeover. Time spent finishing a turn under `after-turn` does not count. */
  handoffTimeoutMs?: number;
  /** Take the session without asking, and end the owner's run. It is recorded. */
  force?: boolean;
  /** Ask or force only the owner that has this fence. Another gives `owner_changed`. */
  expectedFence?: number;
  /** Wait this long for a busy session to be free, without asking its owner. */
  waitMs?: number;
  /** Reloads the app's state, after acquiring and before any work. If it throws, the session is released. */
  load?: (owner: Ownership) => unknown;
  /** Saves the app's state, while it is still the owner. If it throws in a takeover, the app keeps the session. */
  save?: (owner: Ownership) => unknown;
  /** The app's bookkeeping for the end of an ownership. If it throws, each later owner is called with the same `id`. */
  settle?: (owner: Ownership, id: string) => unknown;
  /** Called each time that a takeover is seen at a new stage. What it throws is ignored. */
  onProgress?: (progress: Progress) => unknown;
}

const callback = s.optional(s.callable);
const ownOptions = s.record({
  ...shapes.SessionOptions.fields,
  takeover: s.optional((value, name) => (typeof value === "boolean" ? value : shapes.TakeoverMode(value, name))),
  handoff_timeout_ms: s.optional(s.duration),
  force: s.optional(s.flag),
  expected_fence: s.optional(s.count),
  wait_ms: s.optional(s.duration),
  load: callback,
  save: callback,
  settle: callback,
  on_progress: callback,
  signal: s.signal,
});

/** @internal */
export async function acquire(host: Host, method: string, name: unknown, given: unknown): Promise<Grant> {
  const session = s.text(name, "name");
  const {
    takeover,
    handoff_timeout_ms,
    force,
    expected_fence,
    wait_ms,
    load,
    save,
    settle,
    on_progress,
    signal,
    ...create
  } = ownOptions(given, "options");
  // Once the call has begun, it is Tenure that says when to forget the callbacks.
  signal?.throwIfAborted();
  const options = {
    create,
    takeover: takeover ? { mode: takeover === true ? null : takeover, timeout_ms: handoff_timeout_ms } : null,
    force,
    expected_fence,
    wait_ms,
    hooks: (load ?? save ?? settle) && addHooks(host.callbacks, { load, save, settle }),
    progress: on_progress && host.callbacks.add({ invoke: (_, progress) => on_progress(progress) }),
  };
  host.callbacks.listen(host);
  return host.handle.call(method, { session, options }, signal);
}

function addHooks(callbacks: Callbacks, hooks: Record<string, ReturnType<typeof callback>>): number {
  return callbacks.add({
    async invoke(method, { owner, id }: { owner: Grant; id: string | null }, host) {
      const [hook, handle] = [hooks[method], host.handle.sibling(owner.handle)];
      try {
        await hook?.(new Ownership(handle, owner, true), ...(id === null ? [] : [id]));
      } finally {
        handle.drop();
      }
    },
  });
}
