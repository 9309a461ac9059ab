// Every string reaches the document through these, as text.

export type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, classes: string, ...children: Child[]) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

/** Writing the same text again would lose a selection, and make a screen reader repeat it. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Shows the text, or hides the element if there is none. */
export function setNote(node: HTMLElement, text: string): void {
  setText(node, text);
  node.hidden = !text;
}

export function setAttributes(node: Element, values: Record<string, string | number | boolean | null>): void {
  for (const [name, value] of Object.entries(values)) {
    if (value === null) node.removeAttribute(name);
    else if (node.getAttribute(name) !== `${value}`) node.setAttribute(name, `${value}`);
  }
}

/** Makes these the children. Those that stay are not moved, so they keep the focus. */
export function arrange(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    const there = parent.children[index] ?? null;
    if (there !== child) parent.insertBefore(child, there);
  });
}

const drawn = new WeakMap<Element, string>();

/** Builds the children again only if what they are made from has changed. Gives whether it did. */
export function redraw(parent: Element, from: unknown, build: () => (Node | string)[]): boolean {
  const state = JSON.stringify(from);
  if (drawn.get(parent) === state) return false;
  drawn.set(parent, state);
  parent.replaceChildren(...build());
  return true;
}

export function button(label: string, classes: string, press: () => unknown): HTMLButtonElement {
  const made = element("button", classes, label);
  made.type = "button";
  // The second click of a double click may land on the button of another request, which has moved into its place.
  made.addEventListener("click", ({ detail }) => detail > 1 || press());
  return made;
}

export const link = (session: string, text: string) => Object.assign(element("a", "", text), { href: `#${session}` });

export function time(ms: number): HTMLTimeElement {
  const [when, now] = [new Date(ms), new Date()];
  const made = element("time", "", (when.toDateString() === now.toDateString() ? CLOCK : CALENDAR).format(when));
  made.dateTime = when.toISOString();
  return made;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
