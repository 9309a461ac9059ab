// The folded sessions. They are read out of WebAssembly once a frame, and only those that changed.
import { type Event, type SessionView, View, type ViewStart } from "tenure/view";

export type Sessions = ReadonlyMap<string, SessionView>;

export class Project {
  #view: View | undefined;
  #sessions = new Map<string, SessionView>();
  readonly #changed = new Set<string>();

  get isLoaded(): boolean {
    return this.#view !== undefined;
  }

  load(start: ViewStart): void {
    const view = new View(start);
    this.#view?.close();
    this.#view = view;
    this.#sessions = new Map(view.list().map((session) => [session.id, session]));
    this.#changed.clear();
  }

  apply(events: Event[]): void {
    for (const id of this.#view?.apply(events) ?? []) this.#changed.add(id);
  }

  /** Oldest first. */
  sessions(): Sessions {
    // Ids sort by age, and a map keeps its order.
    for (const id of [...this.#changed].sort()) {
      const session = this.#view?.show(id);
      if (session) this.#sessions.set(id, session);
      else this.#sessions.delete(id);
    }
    this.#changed.clear();
    return this.#sessions;
  }
}
