// Notices wake an idle agent, and join the next step of a busy one.

import { randomUUID } from "node:crypto";

const SUMMARY_CHARS = 100;

/** dsh shows it as a folded line, and never as the person's. */
function ourMessage(text) {
  const summary = text.split("\n", 1)[0].slice(0, SUMMARY_CHARS);
  const source = { kind: "cliworker", form: "notice", summary };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/** A notice is acknowledged once it is in dsh's session log. Until then the service keeps it. */
export class Notices {
  #conversation;
  #waiting = new Map();
  /** The receipts owed for messages that dsh has been given and has not logged, by message id. */
  #unlogged = new Map();
  /** After a turn that ended without our message. Waking it again could go on for ever. */
  #waitsForAStep = false;

  constructor(conversation) {
    this.#conversation = conversation;
    conversation.signal.addEventListener("abort", () => this.#giveBack());
    conversation.follow("inbox.watch", {}, (notice) => {
      this.#waiting.set(notice.id, notice);
      this.#wake();
    });
  }

  onStatus() {
    if (this.#conversation.agent.status !== "idle") return;
    this.#waitsForAStep ||= this.#unlogged.size > 0;
    this.#giveBack();
    this.#wake();
  }

  async onLogged({ id }) {
    const { ctx, agent, warn } = this.#conversation;
    const receipts = this.#unlogged.get(id);
    this.#waitsForAStep = false;
    if (!this.#unlogged.delete(id)) return;
    // Not at once: the listener that stores the message may come after ours.
    await Promise.resolve()
      .then(() => ctx.get("sessions")?.flush(agent.session))
      .catch(warn);
    receipts.forEach((call) => call.giveReceipt());
  }

  /** The texts to deliver now. One that a tool's reply has overtaken is dropped. */
  async claim(signal, receipts) {
    const notices = [...this.#waiting.values()];
    this.#waiting.clear();
    const texts = [];
    for (const notice of notices) {
      try {
        const options = { signal, passive: true, receipts };
        if (await this.#conversation.call("inbox.acknowledge", { id: notice.id }, options))
          texts.push(notice.text);
      } catch (error) {
        this.#waiting.set(notice.id, notice);
        this.#conversation.warn(error);
      }
    }
    return texts;
  }

  asMessages(texts, receipts) {
    const messages = texts.map(ourMessage);
    if (messages.length) this.#unlogged.set(messages.at(-1).id, receipts);
    else receipts.forEach((call) => call.close());
    return messages;
  }

  #wake() {
    if (this.#mayWake()) this.#followUp().catch(this.#conversation.warn);
  }

  async #followUp() {
    const { agent, signal } = this.#conversation;
    const receipts = [];
    const texts = await this.claim(signal, receipts);
    const joined = texts.length && this.#mayWake() ? [texts.join("\n\n")] : [];
    for (const message of this.asMessages(joined, receipts)) agent.followup(message);
  }

  #mayWake() {
    const { agent, signal } = this.#conversation;
    return agent.status === "idle" && !signal.aborted && !this.#waitsForAStep;
  }

  #giveBack() {
    [...this.#unlogged.values()].flat().forEach((call) => call.close());
    this.#unlogged.clear();
  }
}
