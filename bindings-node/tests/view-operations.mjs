// Random use of a real store, by three hosts. The seed decides what is tried; how it interleaves with agents is not fixed.
import { TenureError } from "tenure";

const PATIENCE_MS = 30_000;
const NOTHING = Symbol("nothing to try it on");

function random(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

const agents = {
  async mixed(turn) {
    await turn.think("hmm");
    await turn.toolCall({ id: "1", title: "Read", status: "completed", detail: { file_path: "a" } });
    await turn.usage({ inputTokens: 1 });
    if (turn.text.includes("ask"))
      await turn.ask({ title: "Edit", kind: "edit", detail: { file_path: "a", camelKey: 1 } });
    if (turn.text.includes("stay")) await turn.stopping();
    if (turn.text.includes("fail")) throw new Error("it failed");
    return "done";
  },
};
const settings = { park_window_ms: 0, hold_grace_ms: 0, retry_ms: 0, stop_grace_ms: 200, max_runs: 64 };

/** Gives the hosts, and a function that makes one random call and gives its name if it was not refused. */
export async function operations(world, seed) {
  const below = random(seed);
  const any = (items) => items[below(items.length)];
  const open = (app) => world.open({ app, agents, settings });
  const hosts = [await open("one"), await open("two"), await open("three")];
  const [sessions, owners, turns, sent, delegations] = [[], [], [], [], []];
  let abandoned = 0;
  const recent = (items) => any(items.slice(-5));
  const name = () => `s${below(12)}`;
  const input = () => any(["hello", "hello", "ask", "stay", "fail"]);
  const signal = () => AbortSignal.timeout(PATIENCE_MS);
  const keep = (list, item) => (list.push(item), item);

  async function own(session, options = {}) {
    const owner = await any(hosts).own(session, { ...options, signal: signal() });
    // It yields to a takeover, once any turn that it has is over.
    const yielded = async () => {
      await owner.yielding();
      for (const { turn } of turns.filter((one) => one.owner === owner)) await turn.finish().catch(() => {});
      await owner.handOver();
    };
    yielded().catch(() => {});
    return keep(sessions, keep(owners, owner));
  }

  async function withOne(wanted, operation) {
    const info = any((await hosts[0].list()).sessions.filter(wanted));
    return info ? operation(await any(hosts).get(info.id), info) : NOTHING;
  }

  /** If there is nothing to try one on, it gives no promise, or one of `NOTHING`. */
  const table = {
    create: async () => keep(sessions, await any(hosts).create(any([name(), null]), { agent: "mixed" })),
    own: () => own(name()),
    takeover: () => owners.length && own(recent(owners).id, { takeover: true, handoffTimeoutMs: 1000 }),
    force: () => owners.length && own(recent(owners).id, { force: true }),
    leave: () => recent(owners)?.release({ signal: signal() }),
    run: async () => keep(sessions, await any(hosts).session(name(), { agent: "mixed", signal: signal() })),
    amend: () => sessions.length && own(recent(sessions).id, { cwd: world.folder }),
    async startTurn() {
      const owner = recent(owners) ?? (await own(name()));
      keep(turns, { owner, turn: await owner.startTurn("mine") }).turn.submitted();
    },
    finishTurn: () => turns.pop()?.turn.finish("over"),
    commit: () => recent(owners)?.commit([{ kind: "note", data: { snake_key: 1, camelKey: 2 } }]),
    async compact() {
      const owner = recent(owners) ?? (await own(name()));
      await owner.compact("in short", (await owner.info()).head);
    },
    send: () => sendTo(recent(sessions)),
    sendAgain: () => sendTo(recent(sent)?.session),
    withdraw: () =>
      withOne(
        ({ pending }) => pending > 0,
        async (session) => session.withdraw((await session.send("no")).receipt.id),
      ),
    stop: () =>
      withOne(
        ({ turn }) => turn,
        (session) => session.stop(),
      ),
    /** Leaves an input in doubt, by forcing its owner out in mid-delivery. */
    async abandon() {
      const owner = await hosts[0].own(`lost${++abandoned}`);
      await owner.send("hello");
      (await owner.nextTurn({ signal: signal() })).submitted();
      keep(sessions, keep(owners, await hosts[1].own(owner.id, { force: true, signal: signal() })));
    },
    park: () => any(sessions)?.park(),
    parkAndWake: () =>
      withOne(
        ({ status, run }) => status === "idle" && run,
        (session) => session.park().then(() => sendTo(session)),
      ),
    kill: () => any(sessions)?.kill(),
    delete: () => any(sessions)?.delete(),
    gc: () => any(hosts).gc(),
    fork: () =>
      any(sessions)
        ?.fork()
        .then((fork) => keep(sessions, fork)),
    async delegate() {
      const parent = recent(sessions) ?? (await own(name()));
      const key = `k${below(3)}`;
      const { answer } = await parent.children.delegate(
        { [key]: input() },
        { requestKey: `r${below(1000)}`, agent: "mixed" },
      );
      delegations.push({ parent, key });
      if (answer.results[0].session) sessions.push(await any(hosts).get(answer.results[0].session));
    },
    release() {
      const { parent, key } = any(delegations) ?? {};
      return parent?.children.release([key], { requestKey: `x${below(1000)}` });
    },
    async answer() {
      const asked = any(await hosts[0].permissions());
      return asked ? hosts[0].answer(asked, below(2) === 0) : NOTHING;
    },
    resolve: () =>
      withOne(
        ({ uncertain }) => uncertain.length > 0,
        (session, { uncertain }) => session.resolve(uncertain[0], any(["delivered", "drop", "resend"])),
      ),
  };
  const sendTo = (session) =>
    session?.send(input(), { interrupt: below(6) === 0 }).then(({ receipt }) => sent.push({ session, id: receipt.id }));
  await hosts[2].serve();

  async function step() {
    const [name, operation] = any(Object.entries(table));
    try {
      return (await (operation() || NOTHING)) === NOTHING ? undefined : name;
    } catch (error) {
      if (!(error instanceof TenureError) || error.code === "internal") throw error;
    }
  }
  return { hosts, step, names: Object.keys(table) };
}
