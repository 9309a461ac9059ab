// The project's stream. Each connection begins with a start that replaces everything, so catching up is connecting again.
import type { Event, Permission, SessionInfo } from "tenure/values";
import { TenureError } from "tenure/view";
import { decode, failure } from "./api.js";

export interface Start {
  project: string;
  store: string;
  sessions: SessionInfo[];
  permissions: Permission[];
  damaged: string[];
}

export interface Listener {
  start(start: Start): void;
  events(events: Event[]): void;
  lost(why: string): void;
}

/** The server sends a line at least every 10 s. */
const SILENCE_MS = 25_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
/** Well above the largest event that the default settings allow. */
const LINE_CHARS = 256 << 20;

export async function follow(listener: Listener): Promise<never> {
  for (let pauseMs = FIRST_RETRY_MS; ; pauseMs = Math.min(pauseMs * 2, LAST_RETRY_MS)) {
    const began = performance.now();
    listener.lost(await connect(listener).then(() => GONE, describe));
    if (performance.now() - began > LAST_RETRY_MS) pauseMs = FIRST_RETRY_MS;
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}

const GONE = "Check that tenure ui is still running. If it was started again, open the address that it printed.";
const describe = (error: unknown) => (error instanceof TenureError ? `${error.message} (${error.code})` : GONE);

async function connect(listener: Listener): Promise<void> {
  const connection = new AbortController();
  const watch = () => setTimeout(() => connection.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const response = await fetch("feed", { signal: connection.signal, cache: "no-store" });
    if (!response.ok || !response.body) throw await failure(response);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let partial = ""; partial.length < LINE_CHARS;) {
      const { done, value } = await reader.read();
      if (done) return;
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = value.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        const { start, events } = decode<{ start?: Start; events?: Event[] }>(line);
        if (start) listener.start(start);
        if (events?.length) listener.events(events);
      }
    }
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}
