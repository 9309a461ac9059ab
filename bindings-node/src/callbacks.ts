// Runs the app's callbacks as Tenure asks for them.
import { describe, ignore } from "./error.js";
import type { Host } from "./handle.js";

export interface Target {
  /** Its answer is JSON, in the bridge's spelling. */
  invoke(method: string, argument: never, host: Host): unknown;
  /** Tenure had stopped waiting when this answer came. */
  late?(answer: never): void;
  /** Tenure has no more use for it. */
  forget?(): void;
}

interface Invocation {
  /** Absent if it takes no answer. */
  handle: number | null;
  target: number;
  method: string;
  argument: never;
}

export class Callbacks {
  readonly #targets = new Map<number, Target>();
  #last = 0;
  #listening = false;

  add(target: Target): number {
    this.#targets.set(++this.#last, target);
    return this.#last;
  }

  remove(id: number): void {
    this.#targets.get(id)?.forget?.();
    this.#targets.delete(id);
  }

  /** Starts to fetch invocations, if there is anything to invoke. It ends when the host closes. */
  listen(host: Host): void {
    if (this.#listening || this.#targets.size === 0) return;
    this.#listening = true;
    void this.#pump(host)
      .catch(ignore)
      .finally(() => this.#targets.clear());
  }

  async #pump(host: Host): Promise<void> {
    for (let next; (next = await host.handle.wait<Invocation>("tenure.invocation", {}, undefined, true));) {
      if (next.method === "forget") this.remove(next.target);
      else void this.#run(host, next).catch(ignore);
    }
  }

  async #run(host: Host, { handle, target: id, method, argument }: Invocation): Promise<void> {
    const target = this.#targets.get(id);
    const answer = (how: string, params: object) =>
      handle !== null && host.handle.call<boolean>(how, { of: handle, ...params }).catch(() => false);
    let value: unknown;
    try {
      value = (await target?.invoke(method, argument, host)) ?? null;
    } catch (thrown) {
      const code = (thrown as { code?: unknown } | null)?.code;
      await answer("invocation.throw", {
        message: describe(thrown),
        code: typeof code === "string" ? describe(code) : null,
      });
      return;
    }
    if (!(await answer("invocation.return", { value }))) target?.late?.(value as never);
  }
}
