// The socket client: the twin of cliworker/service/client.py.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createConnection } from "node:net";
import { join, parse } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const REFUSED = 1;
export const ANSWER_NEEDED = 2;
export const UNREACHABLE = 4;

const START_MS = 60_000;
const HELLO_MS = 30_000;
const LONGEST_PAUSE_MS = 3_000;
// The service serves every caller, so it inherits nothing that belongs to one of them.
const SERVICE_VARIABLES = [
  ...["PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "TZ", "PYTHONPATH", "PYTHONUSERBASE"],
  ...["SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "PATHEXT", "COMSPEC"],
];

export class ServiceError extends Error {
  constructor(code, message, data = null) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export class Service {
  #config;
  #endpoint;
  #starting;

  /** `config` has the `state` folder, the command to `start` the service, and our `version`. */
  constructor(config) {
    this.#config = config;
    this.#endpoint = join(config.state, "endpoint.json");
  }

  /**
   * A `passive` request starts a service that crashed, but not one that was stopped.
   *
   * Notices that the result tells of count as heard at once, unless there is a list of `receipts`.
   * It then gets the call, to `giveReceipt` once the result is delivered, or else to `close`.
   */
  async request(method, params, options = {}) {
    const { signal, onItem, passive, receipts } = options;
    const call = await this.#open(signal, passive);
    try {
      const result = await call.request(method, params, onItem);
      call.ignoreSignal();
      if (receipts) receipts.push(call);
      else call.giveReceipt();
      return result;
    } catch (error) {
      call.close();
      throw error;
    }
  }

  /** Follow a stream across restarts of the service, until it ends, is refused or is aborted. */
  async follow(params, signal, onItem) {
    for (let pause = 100; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        return await this.request("stream", params, { signal, onItem, passive: true });
      } catch (error) {
        if (error.code !== UNREACHABLE) throw error;
      }
      await sleep(pause, undefined, { signal, ref: false });
    }
  }

  async #open(signal, passive) {
    for (const deadline = Date.now() + START_MS; Date.now() < deadline;) {
      const call = await this.#connect(signal);
      if (call) return call;
      signal?.throwIfAborted();
      if (passive && !existsSync(this.#endpoint)) {
        throw new ServiceError(UNREACHABLE, "The cliworker service was stopped.");
      }
      this.#starting ??= startService(this.#config.start).finally(() => (this.#starting = null));
      await unlessAborted(this.#starting, signal);
    }
    const log = join(this.#config.state, "service.log");
    throw new ServiceError(UNREACHABLE, `The cliworker service does not start. See ${log}.`);
  }

  /** A connection that is ready for its request; null if no service runs. */
  async #connect(signal) {
    const endpoint = await readFile(this.#endpoint, "utf8")
      .then(JSON.parse)
      .catch(() => null);
    if (!endpoint) return null;
    const call = new Call(endpoint.address, signal);
    const began = Date.now();
    const timer = setTimeout(() => call.close(), HELLO_MS);
    try {
      const hello = await call.request("hello", {
        token: endpoint.token,
        version: this.#config.version,
        receipt: true,
      });
      // The proof shows that it is our service, not a stranger at the address of a dead one.
      if (hello.proof === endpoint.proof && !hello.retiring) return call;
      if (hello.retiring) await call.receive();
    } catch (error) {
      if (error.code === UNREACHABLE && Date.now() - began < HELLO_MS) return null;
      call.close();
      if (error.code !== UNREACHABLE) throw error;
      const stuck = `The cliworker service (process ${endpoint.pid}) does not answer.`;
      throw new ServiceError(UNREACHABLE, `${stuck} Resume or end that process.`);
    } finally {
      clearTimeout(timer);
    }
    call.close();
    return null;
  }
}

class Call {
  #socket;
  #lines;
  #signal;

  constructor(address, signal) {
    const place =
      typeof address === "number" ? { host: "127.0.0.1", port: address } : { path: address };
    this.#signal = signal;
    this.#socket = createConnection(place).setEncoding("utf8");
    this.#socket.on("error", this.close);
    this.#lines = lines(this.#socket);
    signal?.addEventListener("abort", this.close);
  }

  async request(method, params, onItem) {
    this.#signal?.throwIfAborted();
    this.#socket.write(asLine(method, params));
    let message;
    while ((message = await this.receive()).method === "item") await onItem(message.params.item);
    if (message.error)
      throw new ServiceError(message.error.code, message.error.message, message.error.data);
    return message.result;
  }

  async receive() {
    const { value } = await this.#lines.next().catch(() => ({}));
    this.#signal?.throwIfAborted();
    if (value) return JSON.parse(value);
    this.close();
    const advice = "Check the worker's status before you send anything again.";
    throw new ServiceError(UNREACHABLE, `The cliworker service went away. ${advice}`);
  }

  giveReceipt() {
    this.#socket.write(asLine("receipt", {}), this.close);
  }

  ignoreSignal() {
    this.#signal?.removeEventListener("abort", this.close);
  }

  close = () => {
    this.ignoreSignal();
    this.#socket.destroy();
  };
}

function asLine(method, params) {
  return `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`;
}

// node:readline would also split at U+2028, which JSON leaves as it is.
async function* lines(chunks) {
  let begun = "";
  for await (const chunk of chunks) {
    const [first, ...others] = chunk.split("\n");
    const parts = [begun + first, ...others];
    begun = parts.pop();
    yield* parts;
  }
}

/** Returns once it serves, or has found that another does. */
async function startService([program, ...args]) {
  const inherited = SERVICE_VARIABLES.map((name) => [name, process.env[name]]);
  const starter = spawn(program, args, {
    env: { ...Object.fromEntries(inherited), PYTHONUTF8: "1" },
    cwd: parse(program).root,
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
    windowsHide: true,
  });
  starter.unref();
  const [said, complaint] = await once(starter, "spawn").then(
    () => Promise.all([text(starter.stdout), text(starter.stderr)]),
    (error) => ["", `${error.message}.`],
  );
  if (said.trim().endsWith("ready")) return;
  const advice = "If cliworker has moved, run `cliworker install dsh` again.";
  throw new ServiceError(
    UNREACHABLE,
    `Cannot start the cliworker service: ${complaint.trim()}\n${advice}`,
  );
}

/** Stop waiting for a promise that others share, and leave it running. */
export function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
