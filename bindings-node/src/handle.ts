// The native objects, and what keeps them and the process alive.
import type { Callbacks } from "./callbacks.js";
import { ignore, nullIfClosed } from "./error.js";
import type { Event, Refusal, Release } from "./generated/values.js";
import { begin, decode, forget, keep, letGo, now, type Pending } from "./realm.js";

const CLOSED: Refusal = {
  code: "host_closed",
  message: "the host is closed",
  retryable: false,
  recovery: "reopen",
  issues: [],
  owner: null,
};

const collected = new FinalizationRegistry(forget);

/** A native object. It keeps its host from the collector, and so does each of its pending calls. */
export class Handle {
  readonly #waits = new Set<Pending>();
  #dropped = false;

  constructor(
    readonly host: Host,
    readonly id: number,
  ) {
    collected.register(this, id, this);
  }

  get isClosed(): boolean {
    return this.#dropped || this.host.isClosed;
  }

  /** Another object of the same host. */
  sibling(id: number): Handle {
    return new Handle(this.host, id);
  }

  /** The object that a method makes without waiting. */
  make(method: string, params?: object): Handle {
    const made = this.now<number | { handle: number }>(method, params);
    return this.sibling(typeof made === "number" ? made : made.handle);
  }

  now<T = void>(method: string, params?: object): T {
    return decode(now(method, this.#encode(params)));
  }

  /** For a property, which has an answer even once its object is closed. */
  nowOr<T>(method: string, closed: T): T {
    try {
      return this.now(method);
    } catch (error) {
      return nullIfClosed(error) ?? closed;
    }
  }

  async call<T = void>(method: string, params?: object, signal?: AbortSignal): Promise<T> {
    return decode(await this.raw(method, this.#encode(params), signal));
  }

  raw(method: string, params: string, signal?: AbortSignal): Promise<string> {
    return this.#retaining(begin(method, params, { signal, among: [this.host.pending] }));
  }

  /** A call that gives `null` when the object is dropped. Pending, it would keep the native object from ending. */
  async wait<T = void>(method: string, params?: object, signal?: AbortSignal, background = false): Promise<T | null> {
    const among = [this.host.pending, this.#waits];
    return decode(await this.#retaining(begin(method, this.#encode(params), { signal, among, background })));
  }

  drop(): void {
    if (this.#dropped) return;
    this.#dropped = true;
    for (const wait of this.#waits) wait.cut('{"value":null}');
    collected.unregister(this);
    this.now("drop");
    this.host.letGo(this);
  }

  #encode(params?: object): string {
    return JSON.stringify({ of: this.id, ...params });
  }

  /** The finalizer must not drop an object that has a call pending. */
  #retaining(answer: Promise<string>): Promise<string> {
    return answer.finally(() => this);
  }
}

/** What the objects of one open host share. */
export class Host {
  readonly handle: Handle;
  readonly pending = new Set<Pending>();
  /** Waits for ownerships that have outlived their handles, by session and fence. */
  readonly departures = new Map<string, Promise<Release | null>>();
  readonly #kept = new Set<Handle>();
  #watching = false;
  #draining = false;
  isClosed = false;

  constructor(
    id: number,
    readonly callbacks: Callbacks,
  ) {
    this.handle = new Handle(this, id);
  }

  /** Keeps the process alive until the object is dropped, or the host is closed or loses its lease. */
  keep(handle: Handle): void {
    this.#kept.add(handle);
    keep(handle);
    if (!this.#watching) void this.#letGoAtEnd();
  }

  letGo(handle: Handle): void {
    if (this.#kept.delete(handle)) letGo(handle);
  }

  /** Keeps the process alive while agents are at work, as children may be after their parent's release. */
  seeThrough(): void {
    if (this.#draining) return;
    this.#draining = true;
    void this.handle
      .call("tenure.drain")
      .catch(ignore)
      .finally(() => (this.#draining = false));
  }

  async #letGoAtEnd(): Promise<void> {
    this.#watching = true;
    await this.handle.wait("tenure.ended", {}, undefined, true).catch(ignore);
    this.#watching = false;
    for (const handle of this.#kept) this.letGo(handle);
  }

  async close(): Promise<void> {
    try {
      await this.handle.call("tenure.close");
    } finally {
      this.isClosed = true;
      for (const pending of this.pending) pending.cut(JSON.stringify({ error: CLOSED }));
      this.handle.drop();
    }
  }
}

/** What `next` gives until it gives `null`. */
export async function* until<T>(next: () => Promise<T | null>): AsyncIterableIterator<T> {
  for (let item; (item = await next()) !== null;) yield item;
}

/** The items of a native stream, which ends with the loop. */
export async function* stream<T>(handle: Handle, next: () => Promise<T | null>): AsyncIterableIterator<T> {
  try {
    yield* until(next);
  } finally {
    handle.drop();
  }
}

export const events = (handle: Handle, signal?: AbortSignal) =>
  stream(handle, () => handle.call<Event | null>("events.next", {}, signal));

/** Waits for something that goes on whether or not it is waited for. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason as Error);
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
