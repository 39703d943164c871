// Notices wake an idle agent, and join the next step of a busy one.

import { randomUUID } from "node:crypto";

const SUMMARY_CHARS = 100;

/** dsh shows it as a folded line, and never as the person's. */
export function ourMessage(text) {
  const summary = text.split("\n", 1)[0].slice(0, SUMMARY_CHARS);
  const source = { kind: "cliworker", form: "notice", summary };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

export class Notices {
  #conversation;
  #waiting = new Map();

  constructor(conversation) {
    this.#conversation = conversation;
    conversation.follow("inbox.watch", {}, (notice) => {
      this.#waiting.set(notice.id, notice);
      this.wakeIfIdle();
    });
  }

  wakeIfIdle() {
    const { agent, signal, warn } = this.#conversation;
    if (agent.status !== "idle") return;
    this.claim(signal)
      .then((texts) => texts.length && agent.followup(ourMessage(texts.join("\n\n"))))
      .catch(warn);
  }

  /**
   * The texts to deliver now. A notice stays with the service until this moment, so closing dsh
   * loses none, and one that a tool's reply has overtaken is dropped.
   */
  async claim(signal) {
    const notices = [...this.#waiting.values()];
    this.#waiting.clear();
    const texts = [];
    for (const notice of notices) {
      try {
        const options = { signal, passive: true };
        if (await this.#conversation.call("inbox.acknowledge", { id: notice.id }, options))
          texts.push(notice.text);
      } catch (error) {
        this.#waiting.set(notice.id, notice);
        this.#conversation.warn(error);
      }
    }
    return texts;
  }
}
