import type { Event, Receipt, Reply } from "./generated/values.js";
import type { Handle } from "./handle.js";
import type { WaitOptions } from "./options.js";
import * as s from "./shape.js";
import { until } from "./streams.js";

/** A command that is stored. Iterating it gives the events of its turn as they happen. */
export class Sent implements AsyncIterable<Event> {
  /** Its id, and what was in store for it when it was accepted. */
  readonly receipt: Receipt;
  readonly #session: Handle;
  #cursor: Handle | undefined;
  #ended = false;

  /** @internal */
  constructor(session: Handle, { receipt, handle }: { receipt: Receipt; handle: number }) {
    this.receipt = receipt;
    this.#session = session;
    // Most are never iterated, so a cursor is made only for one that is.
    session.sibling(handle).drop();
  }

  /** The events of its turn, through `turn-ended`. A loop that is left or aborted can be taken up by another. */
  events(options: WaitOptions = {}): AsyncIterableIterator<Event> {
    const signal = s.signalOf(options);
    return until(async () => {
      if (this.#ended) return null;
      const cursor = (this.#cursor ??= this.#session.make("session.sent", { input: this.receipt.id }));
      const event = await cursor.wait<Event>("sent.next", {}, signal);
      this.#ended = event === null;
      if (this.#ended) cursor.drop();
      return event;
    });
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<Event> {
    return this.events();
  }

  /**
   * Waits for the turn to end, and gives the whole reply, whatever was iterated. It rejects if the command is rejected,
   * or cannot start until a person acts.
   */
  async wait(options: WaitOptions = {}): Promise<Reply> {
    return this.#session.call("session.reply", { input: this.receipt.id }, s.signalOf(options));
  }
}
