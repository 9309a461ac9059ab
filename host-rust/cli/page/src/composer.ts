// Sending input. A draft keeps its key until it is known to be stored, so sending it again cannot store it twice.
import { TenureError } from "tenure/view";
import { tell } from "./action.js";
import * as api from "./api.js";
import { byId } from "./dom.js";
import { ROUTES, type Tone } from "./words.js";

interface Draft {
  text: string;
  key: string;
  interrupt: boolean;
  sending: boolean;
  outcome: [Tone, string];
}

const blank = (): Draft => ({
  text: "",
  key: crypto.randomUUID(),
  interrupt: false,
  sending: false,
  outcome: ["plain", ""],
});

export class Composer {
  readonly #text = byId<HTMLTextAreaElement>("draft");
  readonly #interrupt = byId<HTMLInputElement>("interrupt");
  /** Those with text, of the sessions that are not on show. */
  readonly #aside = new Map<string, Draft>();
  #session = "";
  #draft = blank();

  constructor() {
    const form = byId<HTMLFormElement>("composer");
    form.addEventListener("input", () => {
      Object.assign(this.#draft, { text: this.#text.value, interrupt: this.#interrupt.checked });
      this.#draw();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#send(this.#session, this.#draft);
    });
    this.#text.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
    });
  }

  open(session: string): void {
    if (this.#draft.text) this.#aside.set(this.#session, this.#draft);
    [this.#session, this.#draft] = [session, this.#aside.get(session) ?? blank()];
    this.#aside.delete(session);
    this.#draw();
  }

  async #send(session: string, draft: Draft): Promise<void> {
    const { text, key, interrupt, sending } = draft;
    if (sending || !text) return;
    Object.assign(draft, { sending: true, outcome: ["plain", "Sending…"] });
    this.#draw();
    try {
      const { id, route } = await api.send(session, { text, key, interrupt });
      const [tone, prospect] = ROUTES[route] ?? ["plain", ""];
      Object.assign(draft, blank(), { outcome: [tone, `Input ${id} is stored. ${prospect}`] });
    } catch (error) {
      Object.assign(draft, { sending: false, outcome: ["bad", api.explain(error)] });
      if (error instanceof TenureError && error.recovery === "new_request_key") {
        draft.key = crypto.randomUUID();
        draft.outcome = [
          "warn",
          "This draft was stored before you changed it. Send again to add the changed one as well.",
        ];
      }
    }
    this.#draw();
  }

  #draw(): void {
    const { text, interrupt, sending, outcome } = this.#draft;
    if (this.#text.value !== text) this.#text.value = text;
    this.#text.readOnly = sending;
    this.#interrupt.checked = interrupt;
    byId("send").ariaDisabled = `${sending || !text}`;
    tell(byId("receipt"), ...outcome);
  }
}
