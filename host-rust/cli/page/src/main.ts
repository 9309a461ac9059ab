// Joins the feed to the panes. Events change the state at once, and the document at most once a frame.
import { init } from "tenure/view";
import { Detail } from "./detail.js";
import { byId, setNote, setText } from "./dom.js";
import { follow } from "./feed.js";
import { Needs } from "./needs.js";
import { Project } from "./project.js";
import "./styles/index.css";
import { Tree } from "./tree.js";
import { plural } from "./words.js";

/** A hidden page gets no frames, and its title still counts what waits. */
const HIDDEN_DRAW_MS = 1000;

const project = new Project();
const tree = new Tree(choose);
const detail = new Detail(changed);
const needs = new Needs();
let projectName = "";
let cancelDraw: (() => void) | undefined;

function choose(id: string): void {
  history.replaceState(null, "", `#${id}`);
  draw();
}

function changed(): void {
  if (cancelDraw) return;
  const [frame, timer] = [requestAnimationFrame(draw), setTimeout(draw, HIDDEN_DRAW_MS)];
  cancelDraw = () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}

function draw(): void {
  cancelDraw?.();
  cancelDraw = undefined;
  if (!project.isLoaded) return;
  const [sessions, wanted] = [project.sessions(), location.hash.slice(1)];
  const session = sessions.get(wanted);
  tree.update(sessions, session?.id);
  const waiting = needs.update(sessions);
  document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${projectName} · Tenure`;
  byId("welcome").hidden = session !== undefined;
  if (!session) welcome(sessions.size === 0, wanted !== "");
  detail.update(session, sessions);
}

function welcome(empty: boolean, gone: boolean): void {
  const [title, text] = empty
    ? ["No sessions yet", "They appear here as soon as they are made. Try this in the project's folder:"]
    : gone
      ? ["That session is not here", "It was deleted, or belongs to another project."]
      : ["Choose a session", "You will see who has owned it, and its turns and output. Press / to filter the list."];
  setText(byId("welcome-title"), title);
  setText(byId("welcome-text"), text);
  byId("welcome-command").hidden = !empty;
}

function connection(state: "live" | "lost", text: string, trouble = ""): void {
  document.body.dataset.connection = state;
  setText(byId("connection"), text);
  setNote(byId("trouble"), trouble);
}

addEventListener("hashchange", changed);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || (event.target as Element).matches("input, textarea")) return;
  event.preventDefault();
  byId("filter").focus();
});

await init("view_bg.wasm").catch((error: unknown) => {
  connection("lost", "Not connected", "The page's WebAssembly module could not be loaded. Reload to try again.");
  throw error;
});
void follow({
  start(start) {
    project.load(start);
    projectName = start.project;
    setText(byId("project"), start.project);
    setText(byId("store"), start.store);
    const { damaged } = start;
    setNote(
      byId("damaged"),
      damaged.length > 0 ? `${plural(damaged.length, "session")} cannot be read: ${damaged.join(", ")}` : "",
    );
    connection("live", "Live");
    needs.forget();
    detail.reconnected();
    changed();
  },
  events(events) {
    project.apply(events);
    detail.hear(events);
    changed();
  },
  lost: (why) => connection("lost", "Reconnecting", `Not connected, so what you see may be out of date. ${why}`),
});
