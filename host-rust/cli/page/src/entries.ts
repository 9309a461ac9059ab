// What is kept of an event for the transcript: only text, and only so much of it.
import type { Event } from "tenure/view";
import { clip, inputText, joined, OUTCOMES, plural, pretty, type Tone } from "./words.js";

type Body =
  | { kind: "turn"; turn: number | null; input: number; text: string }
  | { kind: "text" | "thought"; text: string }
  | { kind: "tool"; call: string; status: string; text: string; detail: string }
  | Line;

/** One quiet line. A later entry with the same `topic` replaces it. */
interface Line {
  kind: "line";
  text: string;
  tone: Tone;
  topic?: string;
  detail?: string;
  link?: { session: string; text: string };
}

export type Entry = Body & { seq: number; atMs: number };

export const sizeOf = (entry: Entry) => entry.text.length + ("detail" in entry ? (entry.detail?.length ?? 0) : 0);

const line = (text: string, tone: Tone = "plain", more: Partial<Line> = {}): Line => ({
  kind: "line",
  text: clip(text),
  tone,
  ...more,
});
const detail = (json: unknown) => (json === null ? "" : pretty(json));

function body(event: Event): Body | undefined {
  switch (event.type) {
    case "turn-started":
      return { kind: "turn", turn: event.turn, input: event.input, text: inputText(event.parts) };
    case "text":
    case "thought":
      return { kind: event.type, text: clip(event.delta) };
    case "tool-call":
      return {
        kind: "tool",
        call: `${event.turn} ${event.id}`,
        status: event.status,
        text: clip(event.title),
        detail: detail(event.detail),
      };
    case "turn-ended":
      return line(joined(`Turn ${event.turn} ${event.outcome}`, event.reason), OUTCOMES[event.outcome]);
    case "command":
      return command(event);
    case "permission": {
      const text = joined(`Permission ${event.state}`, event.title, event.by && `by ${event.by.app}`);
      return line(text, event.state === "pending" ? "warn" : "plain", { topic: `permission ${event.id}` });
    }
    case "created":
      return event.forkedFrom
        ? line("Forked from", "plain", { link: { session: event.forkedFrom, text: event.forkedFrom } })
        : line("Created");
    case "acquired":
      return line(`${event.owner.app} became the owner, at fence ${event.fence}`);
    case "released":
      return line(
        joined(`${event.owner.app} left`, event.evidence, event.reason),
        event.evidence === "owner-dead" ? "bad" : "plain",
      );
    case "handoff":
      return line(joined(`Takeover by ${event.requester.app} ${event.step}`, event.reason));
    case "delegated":
      return line("Delegated", "plain", { link: { session: event.child, text: event.key } });
    case "child-finished":
      return line(joined(`Child ${event.key} ${event.outcome}`, event.reason), OUTCOMES[event.outcome], {
        detail: clip(event.text),
      });
    case "child-released":
      return line(joined(`Child ${event.key} released`, event.reason));
    case "run-ended":
      return event.ended.length > 0 ? line(`The run's end also ended ${event.ended.join(", ")}`, "warn") : undefined;
    case "notice":
      return line(event.message, "warn");
    case "truncated":
      return line("The turn's output reached its cap. The rest was dropped.", "warn");
    case "summary":
      return line(`Summary of ${plural(event.through, "event")}`, "plain", { detail: clip(event.text) });
    case "app":
    case "other":
      return line(event.kind, "plain", { detail: detail(event.data) });
    case "amended":
      return line("Its agent or directory was changed", "plain", {
        detail: detail({ cwd: event.cwd, agent: event.agent }),
      });
    case "parked":
      return line("Parked");
    case "revived":
      return line("Revived");
    case "killed":
      return line("Killed", "bad");
    default:
      return undefined;
  }
}

function command({ command, kind, state, rejection }: Event & { type: "command" }): Line | undefined {
  const topic = `input ${command}`;
  const name = kind === "submit" ? `Input ${command}` : `Command ${command} (${kind})`;
  if (state === "pending") return line(`${name} is waiting`, "plain", { topic });
  if (state === "uncertain") return line(`${name} may not have reached the agent`, "warn", { topic });
  if (rejection) return line(joined(`${name} was rejected`, rejection.message), "plain", { topic });
  // The end of its turn says the rest, so an input's line is only taken away.
  return line(kind === "submit" ? "" : `${name} was ${state}`, "plain", { topic });
}

export function entriesOf(events: readonly Event[]): Entry[] {
  return events.flatMap((event) => {
    const made = body(event);
    return made ? [{ ...made, seq: event.seq, atMs: event.atMs }] : [];
  });
}
