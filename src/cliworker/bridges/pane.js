// Mounting a panel in a harness's web page. The harness serves two routes, behind its own login:
//
//   POST rpc      {method, params, chat, answers, directory} -> {result} or {error}
//   POST channel  {channel} -> JSON lines: {id, item}, then {id, result} or {id, error}; and {job}
//
// A browser allows six connections to a host, so all the streams of a page share one channel. The
// methods `stream` and `close` take that `channel` and the stream's `id`.

const UNREACHABLE = 4;
const RETRY_MS = 3_000;
/** @type {{ answers?: string[], directory?: string }} */
const NO_OPTIONS = {};

const failure = ({ code, message, data = null }) =>
  Object.assign(new Error(message), { code, data });
const lost = () => failure({ code: UNREACHABLE, message: "The connection was lost." });

export class Gateway {
  #fetch;
  #channel;
  #streams = new Map();
  #count = 0;
  #onJob;

  /** `fetch(route, options)` adds the harness's address and login. */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  async request(method, params = {}, extras = {}) {
    const response = await this.#post("rpc", { ...extras, method, params });
    const { result, error } = await response.json().catch(() => ({ error: lost() }));
    if (error) throw failure(error);
    return result;
  }

  stream(params, onItem, extras) {
    const id = ++this.#count;
    const ended = new Promise((resolve, reject) =>
      this.#streams.set(id, { onItem, resolve, reject }),
    );
    const opened = this.#connect().then(async (channel) => {
      await this.request("stream", params, { ...extras, channel: channel.id, id });
      return channel.id;
    });
    opened.catch((error) => this.#streams.get(id)?.reject(error));
    const close = () => {
      this.#streams.get(id)?.resolve();
      this.#streams.delete(id);
      opened.then((channel) => this.request("close", {}, { channel, id })).catch(() => null);
    };
    return { done: ended.finally(() => this.#streams.delete(id)), close };
  }

  /** Hear of each conversation in which a tool starts a job. */
  async listen(onJob, signal) {
    this.#onJob = onJob;
    signal.addEventListener("abort", () => (this.#onJob = null));
    while (!signal.aborted) {
      await this.#connect().then(
        (channel) => channel.ended,
        () => null,
      );
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  #connect() {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#channel ??= this.#post("channel", { channel: id }).then(
      (response) => ({
        id,
        ended: this.#read(response)
          .catch(() => null)
          .finally(() => this.#disconnect()),
      }),
      (error) => {
        this.#disconnect();
        throw error;
      },
    );
    return this.#channel;
  }

  #disconnect() {
    this.#channel = null;
    for (const stream of this.#streams.values()) stream.reject(lost());
  }

  async #read(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let begun = "", chunk; !(chunk = await reader.read()).done;) {
      const [first, ...others] = chunk.value.split("\n");
      const lines = [begun + first, ...others];
      begun = lines.pop();
      for (const line of lines) this.#deliver(JSON.parse(line));
    }
  }

  #deliver(message) {
    const stream = this.#streams.get(message.id);
    try {
      if (message.job) this.#onJob?.(message.job);
      else if ("item" in message) stream?.onItem(message.item);
      else if (message.error) stream?.reject(failure(message.error));
      else stream?.resolve(message.result);
    } catch (error) {
      reportError(error); // One panel's fault must not end the streams of the others.
    }
  }

  async #post(route, body) {
    const options = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await this.#fetch(route, options).catch(() => null);
    if (!response?.ok) throw lost();
    return response;
  }
}

/** `host` has `harness`, the `variables` of its theme and maybe a `chat`. Returns the way to undo it. */
export function showPanel(element, gateway, id, host) {
  const shell = element.appendChild(document.createElement("div"));
  const root = shell.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  shell.style.height = root.style.height = "100%";
  for (const [name, value] of Object.entries(host.variables))
    root.style.setProperty(`--cw-${name}`, value);
  const cleanups = new Set();
  let shown = true;
  loadModule(gateway, id)
    .then(
      (module) =>
        shown && cleanups.add(module.mount(root, contextFor(root, gateway, host, cleanups))),
    )
    .catch((error) => (root.textContent = `This panel cannot be shown. ${error.message}`));
  return () => {
    shown = false;
    for (const cleanup of cleanups) cleanup?.();
    shell.remove();
  };
}

const modules = new Map();

async function loadModule(gateway, id) {
  if (!modules.has(id)) {
    const source = await gateway.request("panel_module", { id });
    modules.set(
      id,
      await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
    );
  }
  return modules.get(id);
}

function contextFor(root, gateway, { harness, chat }, cleanups) {
  return {
    harness,
    inConversation: Boolean(chat),
    locale: document.documentElement.lang || navigator.language,
    call: (name, args, { answers, directory } = NO_OPTIONS) =>
      gateway.request("call", { name, arguments: args }, { chat, answers, directory }),
    stream(name, args, onItem, { directory } = NO_OPTIONS) {
      const stream = gateway.stream({ name, arguments: args }, onItem, { chat, directory });
      cleanups.add(stream.close);
      stream.done.catch(() => null).finally(() => cleanups.delete(stream.close));
      return stream;
    },
    theme: () => themeOf(root),
    onTheme(listener) {
      const unsubscribe = watchTheme(root, listener);
      cleanups.add(unsubscribe);
      return unsubscribe;
    },
  };
}

/** By the background's lightness, since a harness may have any number of themes. */
function themeOf(root) {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  pixel.fillStyle = "white";
  pixel.fillStyle = getComputedStyle(root).getPropertyValue("--cw-bg");
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "dark" : "light";
}

function watchTheme(root, listener) {
  let theme = themeOf(root);
  const observer = new MutationObserver(() => {
    if (theme !== themeOf(root)) listener((theme = themeOf(root)));
  });
  for (const each of [document.documentElement, document.body])
    observer.observe(each, { attributes: true });
  return () => observer.disconnect();
}
