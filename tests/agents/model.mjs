import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Replies. `tool` calls an MCP server's tool, and `extra` adds to the vendor's shell arguments. */
export const say = (text) => ({ text });
export const tool = (server, name, input = {}) => ({ server, name, input });
export const shell = (command, extra = {}) => ({ command, extra });
export const refuse = (error) => ({ error });

/** A reply that waits: return `gate.hold()` from the script, await `gate.reached`, then call `gate.release(reply)`. */
export function gate() {
  let arrive, release;
  const reached = new Promise((resolve) => (arrive = resolve));
  const released = new Promise((resolve) => (release = resolve));
  const hold = () => {
    arrive();
    return released;
  };
  return { reached, hold, release };
}

const blocks = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
const textOf = (content) => blocks(content).map((part) => part.text ?? "").join("");

// `read` gives the user's side of a request as messages of {text}, {image} and {result} parts. `write` gives a reply's events.
const codex = {
  name: "codex",
  route: /\/v1\/responses$/,
  read: (body) =>
    body.input.map((item) => {
      if (item.type === "function_call_output") return [{ result: textOf(item.output) }];
      if (item.role !== "user") return [];
      return blocks(item.content).map((part) => ({ text: part.text, image: part.image_url?.split(",")[1] }));
    }),
  write({ text, server, name, input, command, extra }, id) {
    const call = server ? { namespace: `mcp__${server}`, name } : { name: "exec_command" };
    const item =
      text === undefined
        ? { type: "function_call", id, call_id: id, ...call, arguments: JSON.stringify(input ?? { cmd: command, ...extra }) }
        : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
    const streamed = [
      { type: "response.output_item.added", item: { ...item, content: [] } },
      { type: "response.output_text.delta", item_id: id, delta: text },
    ];
    return [
      { type: "response.created", response: { id } },
      ...(text === undefined ? [] : streamed),
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } },
    ];
  },
};

const gemini = {
  name: "gemini",
  route: /:streamGenerateContent$/,
  read: (body) =>
    body.contents
      .filter(({ role }) => role === "user")
      .map(({ parts }) =>
        parts.map(({ text, inlineData, functionResponse }) => {
          const response = functionResponse?.response;
          return { text, image: inlineData?.data, result: response && (response.output ?? JSON.stringify(response)) };
        }),
      ),
  write({ text, server, name, input, command, extra }) {
    const call = server ? { name: `mcp_${server}_${name}`, args: input } : { name: "run_shell_command", args: { command, ...extra } };
    const content = { role: "model", parts: [text === undefined ? { functionCall: call } : { text }] };
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
    return [{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }];
  },
};

const claude = {
  name: "claude",
  route: /\/v1\/messages$/,
  read: (body) =>
    body.messages
      .filter(({ role }) => role === "user")
      .map(({ content }) =>
        blocks(content).map((part) =>
          part.type === "tool_result" ? { result: textOf(part.content) } : { text: part.text, image: part.source?.data },
        ),
      ),
  write({ text, server, name, input, command, extra }, id, { model }) {
    const [content_block, delta, stop_reason] =
      text === undefined
        ? [
            { type: "tool_use", id, name: server ? `mcp__${server}__${name}` : "Bash", input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(input ?? { command, ...extra }) },
            "tool_use",
          ]
        : [{ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"];
    const usage = { input_tokens: 10, output_tokens: 5 };
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};

// Agents put context of their own into user messages, in tags such as <environment_context> and <system-reminder>.
const injected = (text) => /^\s*<\/?(environment_context|session_context|system-reminder|turn_aborted|image)\b/.test(text);

function describe(vendor, body) {
  const request = { vendor: vendor.name, prompts: [], results: [], images: [], hasTools: body.tools?.length > 0, body };
  for (const parts of vendor.read(body)) {
    const all = (kind) => parts.map((part) => part[kind]).filter((value) => value !== undefined);
    const texts = all("text").filter((text) => !injected(text));
    request.results.push(...all("result"));
    request.images.push(...all("image"));
    if (texts.length > 0) request.prompts.push(texts.join("\n"));
    if (parts.length > 0) request.result = texts.length > 0 ? undefined : (all("result").at(-1) ?? request.result);
  }
  return { ...request, prompt: request.prompts.at(-1) ?? "" };
}

/**
 * Serves all three vendors on loopback. `script(request)` returns a reply, or a promise of one.
 * A request has `vendor`, `model`, `prompts`, `results`, `images` (base64), `hasTools`, the raw `body`, the last `prompt`,
 * and `result` if a tool has answered since that prompt.
 */
export async function startModel(script) {
  const requests = [];
  let replies = 0;
  const server = createServer(async (incoming, response) => {
    const answer = (status, body) => response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const [path] = incoming.url.split("?");
    if (/count_?tokens$/i.test(path)) return answer(200, { totalTokens: 10, input_tokens: 10 });
    const vendor = [codex, gemini, claude].find(({ route }) => route.test(path));
    // Tests kill agents, sometimes in the middle of a request.
    const body = vendor && (await json(incoming).catch(() => undefined));
    if (!body) return answer(404, {});
    const request = { ...describe(vendor, body), model: body.model ?? path.match(/models\/(.*):/)[1] };
    requests.push(request);
    // A request without tools is the agent's own errand, such as a title, and may quote a prompt.
    const reply = request.hasTools ? await script(request) : say("Untitled");
    if (reply.error) return answer(400, { type: "error", error: { code: 400, type: "invalid_request_error", message: reply.error } });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of vendor.write(reply, `reply_${++replies}`, body)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
