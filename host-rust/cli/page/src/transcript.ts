// Draws a ledger's window, adding to what is drawn wherever it can.
import { byId, type Child, element, link, setNote, time } from "./dom.js";
import type { Entry } from "./entries.js";
import type { Ledger } from "./ledger.js";

/** Adding to a block lays all of it out again, so long output goes on in a new one: at a line's end, or regardless. */
const BLOCK_CHARS = { atLineEnd: 2000, regardless: 20_000 };
const NEAR_END_PX = 40;

function disclosure(classes: string, summary: Child[], detail: string | undefined): HTMLElement {
  if (!detail) return element("div", classes, element("div", "head", ...summary));
  return element("details", classes, element("summary", "head", ...summary), element("pre", "", detail));
}

export class Transcript {
  readonly #scroller = byId("scroller");
  readonly #list = byId("transcript");
  readonly #nodes = new Map<number, HTMLElement>();
  readonly #topics = new Map<string, HTMLElement>();
  readonly #tools = new Map<string, { node: HTMLElement; text: string; detail: string }>();
  #block: { node: HTMLElement; kind: string; chars: number; ended: boolean } | undefined;
  #ledger: Ledger | undefined;
  #edition = 0;
  #drawn = 0;

  constructor() {
    this.#scroller.addEventListener("scroll", () => this.#noteScroll());
    byId("earlier").addEventListener("click", () => this.#ledger?.earlier());
    byId("latest").addEventListener("click", () => {
      this.#scroller.focus();
      this.#scroller.scrollTop = this.#scroller.scrollHeight;
      this.#ledger?.retry();
    });
    // The panes above and below change size, which must not leave the end out of view.
    let height = 0;
    new ResizeObserver(() => {
      const shrunk = height - (height = this.#scroller.clientHeight);
      if (shrunk > 0 && this.#distanceToEnd - shrunk < NEAR_END_PX) this.#scroller.scrollTop += shrunk;
    }).observe(this.#scroller);
  }

  update(ledger: Ledger): void {
    const fresh = ledger !== this.#ledger;
    const whole = fresh || ledger.edition !== this.#edition;
    const grewAtStart =
      whole && !fresh && (ledger.entries[0]?.seq ?? Infinity) < (this.#nodes.keys().next().value ?? 0);
    const atEnd = fresh || (this.#distanceToEnd < NEAR_END_PX && ledger.following && !grewAtStart);
    const restore = whole && !atEnd ? this.#anchor() : undefined;
    if (whole) this.#clear();
    [this.#ledger, this.#edition] = [ledger, ledger.edition];
    const added = ledger.entries.slice(this.#drawn);
    for (const entry of added) this.#nodes.set(entry.seq, this.#add(entry));
    this.#drawn = ledger.entries.length;

    byId("earlier").hidden = ledger.after === 0 || !ledger.isLoaded;
    setNote(byId("ledger-note"), ledger.error || (ledger.isLoaded ? "" : "Reading the ledger…"));
    if (atEnd && added.length > 0) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    restore?.();
    this.#noteScroll();
  }

  get #distanceToEnd(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight;
  }

  #noteScroll(): void {
    const ledger = this.#ledger;
    if (!ledger) return;
    ledger.scrolledBack = this.#distanceToEnd >= NEAR_END_PX;
    const behind = ledger.scrolledBack || !ledger.following;
    setNote(byId("latest"), ledger.error ? "Try again" : behind ? "Jump to latest" : "");
  }

  /** Gives a function that scrolls the first entry in view back to where it is now. */
  #anchor(): (() => void) | undefined {
    const { top } = this.#scroller.getBoundingClientRect();
    const [seq, node] = [...this.#nodes].find(([, node]) => node.getBoundingClientRect().bottom > top) ?? [];
    if (seq === undefined || !node) return undefined;
    const was = node.getBoundingClientRect().top;
    return () => {
      const now = this.#nodes.get(seq);
      this.#scroller.scrollTop += now?.isConnected ? now.getBoundingClientRect().top - was : 0;
    };
  }

  #clear(): void {
    for (const map of [this.#nodes, this.#topics, this.#tools]) map.clear();
    this.#list.replaceChildren();
    [this.#block, this.#drawn] = [undefined, 0];
  }

  #add(entry: Entry): HTMLElement {
    switch (entry.kind) {
      case "text":
      case "thought":
        return this.#addText(entry.kind, entry.text);
      case "turn": {
        this.#topics.get(`input ${entry.input}`)?.remove();
        const head = element("div", "head", element("h4", "", `Turn ${entry.turn}`), time(entry.atMs));
        return this.#list.appendChild(element("div", "turn", head, element("div", "input", entry.text)));
      }
      case "tool": {
        // A later event about a call may leave out what has not changed.
        const earlier = this.#tools.get(entry.call);
        const [text, detail] = [entry.text || earlier?.text || "", entry.detail || earlier?.detail || ""];
        const node = disclosure(
          "tool",
          [element("span", "what", text), element("span", "quiet", entry.status.replaceAll("_", " "))],
          detail,
        );
        this.#tools.set(entry.call, { node, text, detail });
        if (earlier) earlier.node.replaceWith(node);
        else this.#list.append(node);
        return node;
      }
      case "line": {
        const what = element(
          "span",
          "what",
          entry.text,
          entry.link && " ",
          entry.link && link(entry.link.session, entry.link.text),
        );
        const node = disclosure("line", [what, time(entry.atMs)], entry.detail);
        node.dataset.tone = entry.tone;
        if (entry.topic) {
          this.#topics.get(entry.topic)?.remove();
          this.#topics.set(entry.topic, node);
        }
        if (entry.text) this.#list.append(node);
        return node;
      }
    }
  }

  #addText(kind: string, text: string): HTMLElement {
    let block = this.#block;
    const full = block && block.chars > (block.ended ? BLOCK_CHARS.atLineEnd : BLOCK_CHARS.regardless);
    if (!block || full || block.kind !== kind || block.node !== this.#list.lastElementChild) {
      block = this.#block = { node: this.#list.appendChild(element("div", kind)), kind, chars: 0, ended: false };
    }
    block.chars += text.length;
    block.ended = text.endsWith("\n");
    return block.node.appendChild(element("span", "", text));
  }
}
