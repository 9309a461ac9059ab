// Loops and waits over native objects.
import type { Event } from "./generated/values.js";
import type { Handle } from "./handle.js";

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
