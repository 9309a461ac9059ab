// An ACP agent that answers at once, with its pid, which shows whether it was restarted.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  "session/new": () => ({ sessionId: randomUUID() }),
  "session/load": () => ({}),
  "session/prompt"({ sessionId }) {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: `pid ${process.pid}` } };
    send({ method: "session/update", params: { sessionId, update } });
    return { stopReason: "end_turn" };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  send(methods[method] ? { id, result: methods[method](params) } : { id, error: { code: -32601, message: "Method not found" } });
}
