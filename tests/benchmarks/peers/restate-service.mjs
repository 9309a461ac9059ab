// A virtual object that returns its input. It tells its parent the port that it listens on.
import { createServer } from "node:http2";
import { createEndpointHandler, object } from "@restatedev/restate-sdk";

const echo = object({ name: "echo", handlers: { call: async (_context, input) => input } });
// Without noDelay, a small frame can wait 40 ms for an acknowledgement.
const server = createServer({ noDelay: true }, createEndpointHandler({ services: [echo] }));
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
