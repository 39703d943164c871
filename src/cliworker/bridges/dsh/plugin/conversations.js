// A conversation is a root agent of dsh, with its subagents.

import { setMaxListeners } from "node:events";

import { Jobs } from "./jobs.js";
import { Notices } from "./notices.js";
import { Questions } from "./questions.js";
import { ANSWER_NEEDED } from "./service.js";

const SANDBOX_IS_READ_ONLY = {
  "read-only": true,
  "workspace-write": false,
  "danger-full-access": false,
};
const IN_DOUBT =
  "Tell the person: cliworker cannot tell this harness's mode, so it acts as in read-only mode. " +
  "This dsh does not tell its mode in a way that cliworker knows. To lift that, upgrade " +
  "cliworker and run `cliworker install dsh`.";

/** The caller outside any conversation. */
export function outsider() {
  return { harness: "dsh", directory: process.cwd(), environment: { ...process.env } };
}

export class Conversations {
  /** Each is called with a session's id when a tool starts a job there. */
  jobListeners = new Set();
  #ctx;
  #service;
  #open = new Map();

  constructor(ctx, service) {
    this.#ctx = ctx;
    this.#service = service;
    ctx.on("agent/created", ({ agent }) => void this.rootedAt(agent));
    ctx.on("agent/status", ({ agent }) => void this.#open.get(agent)?.notices.onStatus());
    ctx.on("session/event", (session, { type, data }) => {
      if (type === "user/message")
        this.#open.get(ctx.agents.get(session.id))?.notices.onLogged(data);
    });
    ctx.on("agent/disposed", ({ agent }) => this.#close(agent));
    ctx.effect(() => () => [...this.#open.keys()].forEach((agent) => this.#close(agent)));
    for (const agent of ctx.agents.roots()) this.#at(agent);
  }

  /** Undefined for a subagent. */
  rootedAt(agent) {
    return this.#ctx.agents.roots().includes(agent) ? this.#at(agent) : undefined;
  }

  around(agent) {
    const parent = this.#ctx.agents.get(agent.session.header.parentSession);
    return this.rootedAt(agent) ?? (parent ? this.around(parent) : this.#at(agent));
  }

  #at(agent) {
    const onJob = () => this.jobListeners.forEach((listener) => listener(agent.session.id));
    if (!this.#open.has(agent))
      this.#open.set(agent, new Conversation(this.#ctx, this.#service, agent, onJob));
    return this.#open.get(agent);
  }

  #close(agent) {
    this.#open.get(agent)?.close();
    this.#open.delete(agent);
  }
}

class Conversation {
  #service;
  #onJob;
  #closed = new AbortController();

  constructor(ctx, service, agent, onJob) {
    this.#service = service;
    this.#onJob = onJob;
    this.ctx = ctx;
    this.agent = agent;
    this.signal = this.#closed.signal;
    setMaxListeners(0, this.signal);
    this.questions = new Questions(this);
    this.notices = new Notices(this);
    this.jobs = new Jobs(this);
  }

  /** Read anew for each call: the person can change directory and mode at any time. */
  caller(agent = this.agent) {
    return {
      ...outsider(),
      chat: this.agent.session.id,
      directory:
        this.ctx.get("workingDirectory")?.get(agent.session) ??
        agent.session.header.cwd ??
        process.cwd(),
      read_only: this.#isReadOnly(agent) ?? true,
      can_ask: this.questions.canAsk(),
    };
  }

  preStep(message, options) {
    return this.#service.request("pre_step", { caller: this.caller(), message }, options);
  }

  async useTool(agent, name, args, signal) {
    const reply = await this.#callAsking(agent, { name, arguments: args }, signal);
    const text =
      this.#isReadOnly(agent) === undefined ? `${reply.text}\n\n${IN_DOUBT}` : reply.text;
    if (reply.is_error) throw new Error(text);
    if (reply.job) {
      this.jobs.show(reply.job);
      this.#onJob();
    }
    return text;
  }

  /** Call a gateway method, for the person unless `actor` says otherwise. */
  async call(name, args, { actor = "person", ...options } = {}) {
    const params = { caller: { ...this.caller(), actor }, name, arguments: args };
    return this.#service.request("call", params, options);
  }

  /** Never rejects. It lasts until the stream ends or `signal` aborts. */
  follow(name, args, onItem, signal = this.signal) {
    const caller = { harness: "dsh", chat: this.agent.session.id, directory: process.cwd() };
    return this.#service.follow({ caller, name, arguments: args }, signal, onItem).catch(this.warn);
  }

  warn = (error) => {
    if (error.name !== "AbortError") this.ctx.logger.warn(`cliworker: ${error.message}`);
  };

  close() {
    this.#closed.abort();
  }

  async #callAsking(agent, params, signal) {
    for (const answers = []; ;) {
      try {
        const caller = { ...this.caller(agent), answers };
        return await this.#service.request("call_tool", { ...params, caller }, { signal });
      } catch (error) {
        if (error.code !== ANSWER_NEEDED) throw error;
        await this.questions.put(error.data, signal);
        answers.push(error.data.id);
      }
    }
  }

  /** Undefined if dsh does not say. A session has no `plan` state where there is no plan mode. */
  #isReadOnly(agent) {
    const projections = this.ctx.get("sessionProjections");
    const answers = [agent, this.agent].flatMap(({ session }) => [
      projections && Boolean(projections.stateOf(session, "plan")?.active),
      SANDBOX_IS_READ_ONLY[this.ctx.get("sandboxPolicy")?.resolve({ session }).mode],
    ]);
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }
}
