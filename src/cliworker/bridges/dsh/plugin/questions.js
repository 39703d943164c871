// Questions as dsh's own cards. Approvals use them too: dsh's approval service needs an open turn,
// and refuses unasked under Full access.

import { unlessAborted } from "./service.js";

export class Questions {
  #conversation;
  #cards = new Map();
  #open = new Set();

  constructor(conversation) {
    this.#conversation = conversation;
    conversation.follow("jobs.questions", {}, (open) => this.#update(open));
  }

  /** dsh has no public way to tell whether anything answers questions, short of asking one. */
  canAsk() {
    const { ctx, agent } = this.#conversation;
    const answerers = ctx.events?._hooks ? ctx.events._hooks["user-questions/request"]?.length : true;
    return Boolean(answerers && ctx.get("userQuestions")) && ctx.agents.roots().includes(agent);
  }

  /** Returns once it is settled, here or elsewhere. Parallel calls share one card. */
  async put(question, signal) {
    const card = this.#card(question);
    card.callers += 1;
    try {
      await unlessAborted(card.settled, signal);
    } finally {
      card.callers -= 1;
      if (!card.callers && question.worker === null) card.abandoned.abort();
    }
  }

  #update(open) {
    const ids = new Set(open.map(({ id }) => id));
    for (const [id, card] of this.#cards) {
      // This stream may lag behind the call that raised a question.
      if (card.seen && !ids.has(id)) card.withdrawn.abort();
    }
    this.#open = ids;
    for (const question of open) {
      // A job's question has no call to put it, if the agent is idle.
      const card = question.worker !== null && this.canAsk() ? this.#card(question) : this.#cards.get(question.id);
      if (card) card.seen = true;
    }
  }

  #card(question) {
    if (!this.#cards.has(question.id)) {
      const seen = this.#open.has(question.id);
      const card = { seen, callers: 0, withdrawn: new AbortController(), abandoned: new AbortController() };
      card.settled = this.#settle(question, card);
      card.settled.catch(this.#conversation.warn).finally(() => this.#cards.delete(question.id));
      this.#cards.set(question.id, card);
    }
    return this.#cards.get(question.id);
  }

  async #settle(question, { withdrawn, abandoned }) {
    const closed = this.#conversation.signal;
    const signal = AbortSignal.any([closed, withdrawn.signal, abandoned.signal]);
    const answer = await this.#ask(question, signal);
    // Closing dsh answers nothing: the person may still do so in a terminal or the panel.
    if (closed.aborted || withdrawn.signal.aborted) return;
    await this.#conversation.call("questions.answer", { id: question.id, answer });
  }

  /** Null if it was dismissed or skipped, or nobody is there. What does not fit is asked again. */
  async #ask(question, signal) {
    const { ctx, agent } = this.#conversation;
    const answer = {};
    for (let { fields } = question; fields.length; fields = fields.filter(({ id }) => !answer[id])) {
      const questions = fields.map((field) => asItem(question, field));
      const reply = await ctx.get("userQuestions").ask({ agent, signal, questions }).catch(() => null);
      for (const field of fields) {
        const given = reply?.answers.find(({ id }) => id === field.id);
        if (!given?.custom?.trim() && !given?.selected.length) return null;
        answer[field.id] = valueOf(field, given);
      }
    }
    return answer;
  }
}

function asItem({ title, detail }, field) {
  const options = field.options.map(({ label, description }) => ({ label, ...(description && { description }) }));
  return { id: field.id, header: title, question: field.label, options, ...(detail && { detail: fenced(detail) }) };
}

function valueOf(field, { selected: [label], custom = "" }) {
  const said = custom.trim() || label;
  const option = field.options.find((each) => each.label === said) ?? field.options.find((each) => each.value === said);
  return option?.value ?? (field.takes_text ? said : undefined);
}

/** dsh renders the detail as Markdown, and a command must show exactly as it is. */
function fenced(text) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
