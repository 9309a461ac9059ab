// What is read about the chosen session, beyond what the fold knows. It is dropped when another is chosen.
import type { Event, SessionInfo, SessionView } from "tenure/view";
import * as api from "./api.js";
import { Holds } from "./holds.js";
import { Ledger } from "./ledger.js";

/** Holds and the stages of a handoff change without an event. */
const INFO_EVERY_MS = 2000;
const INFO_PAUSE_MS = 200;

export class Chosen {
  readonly holds: Holds;
  readonly ledger: Ledger;
  info: SessionInfo | undefined;
  /** The input of the last turn that is known to have ended. */
  lastEnded: { seq: number; input: number } | undefined;
  readonly #closed = new AbortController();
  readonly #changed: () => void;
  #infoAsked = -Infinity;
  #infoPending = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly id: string,
    changed: () => void,
  ) {
    this.#changed = changed;
    this.holds = new Holds(id, this.#closed.signal);
    this.ledger = new Ledger(id, { saw: (events, after) => this.#saw(events, after), changed }, this.#closed.signal);
  }

  hear(events: readonly Event[]): void {
    if (this.ledger.following) return this.ledger.hear(events);
    // The owners stay current while someone reads far back.
    const own = events.filter(({ session }) => session === this.id);
    if (own[0]) this.#saw(own, own[0].seq - 1);
  }

  /** Starts whatever reading is due. */
  refresh({ head }: SessionView): void {
    this.ledger.reach(head);
    if (this.#infoPending) return;
    const waitMs = this.#infoAsked + (this.info?.head === head ? INFO_EVERY_MS : INFO_PAUSE_MS) - performance.now();
    clearTimeout(this.#timer);
    if (waitMs > 0) this.#timer = setTimeout(this.#changed, waitMs);
    else void this.#readInfo();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#closed.abort();
  }

  async #readInfo(): Promise<void> {
    [this.#infoPending, this.#infoAsked] = [true, performance.now()];
    // The feed reports a lost connection and a deleted session, so a failure here only leaves the last answer on show.
    await api.show(this.id).then(
      (info) => (this.info = info),
      () => (this.#infoAsked += INFO_EVERY_MS),
    );
    this.#infoPending = false;
    this.#changed();
  }

  #saw(events: readonly Event[], after: number): void {
    this.holds.saw(events, after);
    const ended = events.findLast((event) => event.type === "turn-ended");
    if (ended && ended.seq > (this.lastEnded?.seq ?? 0)) this.lastEnded = { seq: ended.seq, input: ended.input };
  }
}
