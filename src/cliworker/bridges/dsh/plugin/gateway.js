// The routes behind dsh's login that panels use. pane.js describes them.

import { readFile } from "node:fs/promises";

import { outsider } from "./conversations.js";
import { REFUSED, ServiceError, UNREACHABLE } from "./service.js";

const OPEN_TO_PANELS = ["panels", "panel_module", "call"];

export function serveGateway(web, service, conversations) {
  const channels = new Map();
  const route = (name, method, fetch) =>
    web.connection.fetch.register({
      path: `/api/cliworker/${name}`,
      methods: [method],
      requestBody: "buffered",
      fetch,
    });

  /** A panel says which conversation is in view. All else about the caller is ours to say. */
  async function callerFor({ chat, answers = [], directory }) {
    const agent = web.agents.get(chat);
    const context = agent ? conversations.around(agent).caller(agent) : await dormant(web, chat);
    return { ...context, can_ask: true, answers, ...(directory && { directory }) };
  }

  async function perform(body, signal) {
    if (body.method === "close") return channels.get(body.channel)?.stop(body.id);
    const params = { ...body.params, caller: await callerFor(body) };
    if (OPEN_TO_PANELS.includes(body.method))
      return service.request(body.method, params, { signal });
    if (body.method !== "stream")
      throw new ServiceError(REFUSED, `A panel cannot use ${body.method}.`);
    if (!channels.has(body.channel))
      throw new ServiceError(UNREACHABLE, "The connection to dsh was lost.");
    channels
      .get(body.channel)
      .start(body.id, (options) => service.request("stream", params, options));
  }

  route("rpc", "POST", async (request) =>
    Response.json(await outcome(perform(await request.json(), request.signal))),
  );
  route("channel", "POST", async (request) => {
    const { channel: id } = await request.json();
    const channel = new Channel(request.signal);
    const onJob = (chat) => channel.send({ job: chat });
    channels.set(id, channel);
    conversations.jobListeners.add(onJob);
    channel.closed.finally(() => channels.delete(id) && conversations.jobListeners.delete(onJob));
    return new Response(channel.body, {
      headers: { "content-type": "text/event-stream", "cache-control": "no-store" },
    });
  });
  route("pane.js", "GET", async () => {
    const source = await readFile(new URL("pane.js", import.meta.url));
    return new Response(source, {
      headers: { "content-type": "text/javascript", "cache-control": "no-cache" },
    });
  });
}

/** A conversation that is on view, but that dsh has not resumed. */
async function dormant(ctx, chat) {
  const stored = chat && (await ctx.get("sessionPersistence")?.stat(chat));
  return { ...outsider(), chat, ...(stored?.header.cwd && { directory: stored.header.cwd }) };
}

function outcome(promise) {
  return promise.then(
    (result) => ({ result: result ?? null }),
    (error) => ({
      error: {
        code: error instanceof ServiceError ? error.code : REFUSED,
        message: error.message,
        data: error.data,
      },
    }),
  );
}

/** One response that carries all the streams of a page. */
class Channel {
  #writer;
  #streams = new Map();

  constructor(signal) {
    const { readable, writable } = new TextEncoderStream();
    this.body = readable;
    this.#writer = writable.getWriter();
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.closed = Promise.race([aborted, this.#writer.closed.catch(() => null)]);
    this.closed.finally(() => this.#streams.forEach((stream) => stream.abort()));
    this.send({});
  }

  send(message) {
    return this.#writer.write(`${JSON.stringify(message)}\n`).catch(() => null);
  }

  async start(id, follow) {
    const stream = new AbortController();
    this.#streams.set(id, stream);
    const end = await outcome(
      follow({ signal: stream.signal, onItem: (item) => this.send({ id, item }) }),
    );
    this.#streams.delete(id);
    this.send({ id, ...end });
  }

  stop(id) {
    this.#streams.get(id)?.abort();
  }
}
