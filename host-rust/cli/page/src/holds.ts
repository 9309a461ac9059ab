// The timeline of who has owned a session, and how each hold ended.
import type { Party, Release } from "tenure/values";
import type { Event, SessionView } from "tenure/view";
import * as api from "./api.js";
import { byId, element, redraw, setText, time } from "./dom.js";
import { duration, EVIDENCE, joined, whereIs } from "./words.js";

const MOST_CHANGES = 200;
/** How many events one request to look further back reads at most, and how many at a time. */
const SEARCH = { most: 10_000, step: 1000 };

type Change = Event & { type: "acquired" | "released" };

interface Hold {
  owner: Party;
  fence: number;
  fromMs?: number;
  untilMs?: number;
  end?: Pick<Release, "evidence" | "by" | "interruptedTurn" | "reason">;
}

function draw({ owner, fence, fromMs, untilMs, end }: Hold): HTMLElement {
  const [tone, meaning] = end ? (EVIDENCE[end.evidence] ?? ["plain", ""]) : ["good", ""];
  const chip = element("span", "chip", end?.evidence ?? "owner now");
  const more =
    end && joined(end.by && `to ${end.by.app}`, end.interruptedTurn !== null && `in turn ${end.interruptedTurn}`);
  const lasted = fromMs !== undefined && untilMs !== undefined && `, for ${duration(untilMs - fromMs)}`;
  const when =
    fromMs !== undefined
      ? [!end && "since ", time(fromMs), lasted]
      : untilMs !== undefined
        ? ["until ", time(untilMs)]
        : [];
  const made = element(
    "li",
    "hold",
    element("div", "who", element("strong", "", owner.app), element("span", "fence", `fence ${fence}`)),
    element("div", "quiet", whereIs(owner)),
    element("div", "quiet", ...when),
    element("div", "end", chip, more && element("span", "quiet", more)),
  );
  made.dataset.tone = tone;
  made.title = joined(owner.app, whereIs(owner), meaning, more, end?.reason);
  return made;
}

export class Holds {
  /** Every change of owner after the event `#after` that has been read, in order. */
  #changes: Change[] = [];
  #after = Infinity;
  #through = 0;
  #note = "";

  constructor(
    private readonly id: string,
    private readonly signal: AbortSignal,
  ) {}

  saw(events: readonly Event[], after: number): void {
    // A gap may hide changes, so what came before it is read again on request.
    if (after > this.#through) [this.#changes, this.#after] = [[], Infinity];
    this.#after = Math.min(this.#after, after);
    this.#through = Math.max(this.#through, after, events.at(-1)?.seq ?? 0);
    const known = new Set(this.#changes.map(({ seq }) => seq));
    const found = events.filter(
      (event): event is Change => ["acquired", "released"].includes(event.type) && !known.has(event.seq),
    );
    const all = [...this.#changes, ...found].sort((one, other) => one.seq - other.seq);
    this.#changes = all.slice(-MOST_CHANGES);
    this.#after = Math.max(this.#after, all.at(-MOST_CHANGES - 1)?.seq ?? 0);
  }

  /** Reads back until it finds another change of owner. */
  async earlier(): Promise<void> {
    const [known, stop] = [this.#changes.length, Math.max(0, this.#after - SEARCH.most)];
    this.#note = "";
    try {
      while (this.#changes.length === known && known < MOST_CHANGES && this.#after > stop) {
        const [after, through] = [Math.max(0, this.#after - SEARCH.step), this.#after];
        const found: Event[] = [];
        for await (const events of api.pages(this.id, after, through, this.signal)) {
          found.push(...events.filter(({ type }) => type === "acquired" || type === "released"));
        }
        this.saw(found, after);
      }
      if (this.#changes.length === known) this.#note = `No other change of owner since event ${this.#after + 1}.`;
    } catch (error) {
      this.#note = api.explain(error);
    }
  }

  update(session: SessionView): void {
    const holds = this.#holds(session);
    const complete =
      this.#after === 0 || session.fence === 0 || (holds[0]?.fence === 1 && holds[0].fromMs !== undefined);
    const full = this.#changes.length >= MOST_CHANGES;
    byId("earlier-holds").hidden = complete || full || this.#after === Infinity;
    setText(
      byId("holds-note"),
      session.fence === 0 ? "Nobody has owned it yet." : full ? "The latest owners. tenure log has all." : this.#note,
    );
    const list = byId("holds");
    list.hidden = holds.length === 0;
    if (redraw(list, holds, () => holds.map(draw))) list.scrollLeft = list.scrollWidth;
  }

  #holds({ owner, fence, lastRelease }: SessionView): Hold[] {
    const holds: Hold[] = [];
    for (const change of this.#changes) {
      const open = holds.at(-1);
      if (change.type === "acquired") holds.push({ owner: change.owner, fence: change.fence, fromMs: change.atMs });
      else if (open && !open.end) Object.assign(open, { end: change, untilMs: change.atMs });
      else holds.push({ owner: change.owner, fence: change.ownerFence, end: change, untilMs: change.atMs });
    }
    // The session itself knows the last two holds, whose events may be outside what has been read.
    const byFence = new Map(holds.map((hold) => [hold.fence, hold]));
    if (lastRelease) {
      const ended = lastRelease.ownerFence;
      byFence.set(ended, { ...byFence.get(ended), owner: lastRelease.owner, fence: ended, end: lastRelease });
    }
    if (owner && !byFence.has(fence)) byFence.set(fence, { owner, fence });
    // One whose end has not been read is left out until it has.
    const shown = [...byFence.values()].filter((hold) => hold.end ?? hold.fence >= fence);
    return shown.sort((one, other) => one.fence - other.fence);
  }
}
