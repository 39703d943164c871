// Questions as dsh's own cards. Approvals use them too: dsh's approval service needs an open turn,
// and refuses unasked under Full access.

import { unlessAborted } from "./service.js";

export class Questions {
  #conversation;
  #cards = new Map();

  constructor(conversation) {
    this.#conversation = conversation;
    // A job's question has no call to put it while the agent is idle.
    conversation.follow("jobs.questions", {}, (open) => {
      if (this.canAsk())
        open.filter(({ worker }) => worker !== null).forEach((question) => this.#card(question));
    });
  }

  /** dsh has no public way to tell whether anything answers questions, short of asking one. */
  canAsk() {
    const { ctx, agent } = this.#conversation;
    const answerers = ctx.events?._hooks
      ? ctx.events._hooks["user-questions/request"]?.length
      : true;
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

  #card(question) {
    if (!this.#cards.has(question.id)) {
      const abandoned = new AbortController();
      const settled = this.#settle(question, abandoned.signal);
      settled.catch(this.#conversation.warn).finally(() => this.#cards.delete(question.id));
      this.#cards.set(question.id, { callers: 0, abandoned, settled });
    }
    return this.#cards.get(question.id);
  }

  async #settle(question, abandoned) {
    const conversation = this.#conversation;
    const { id } = question;
    if (!(await conversation.call("questions.list", {})).some((open) => open.id === id)) return;
    const withdrawn = new AbortController();
    // Closing dsh answers nothing: the person may still do so in a terminal or the panel.
    const moot = AbortSignal.any([withdrawn.signal, conversation.signal]);
    conversation.follow("jobs.questions", { id }, (open) => open.length || withdrawn.abort(), moot);
    const answer = await this.#ask(question, AbortSignal.any([moot, abandoned]));
    if (!moot.aborted) await conversation.call("questions.answer", { id, answer });
  }

  /** Null if it was dismissed or skipped. What does not fit is asked again. */
  async #ask(question, signal) {
    const { ctx, agent } = this.#conversation;
    const answer = {};
    const dismissed = (error) => {
      if (error.code !== "ASK_CANCELLED" && !signal.aborted) throw error;
    };
    for (
      let { fields } = question;
      fields.length;
      fields = fields.filter(({ id }) => !answer[id])
    ) {
      const questions = fields.map((field) => asItem(question, field));
      const reply = await ctx
        .get("userQuestions")
        .ask({ agent, signal, questions })
        .catch(dismissed);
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
  const options = field.options.map(({ label, description }) => ({
    label,
    ...(description && { description }),
  }));
  return {
    id: field.id,
    header: title,
    question: field.label,
    options,
    ...(detail && { detail: fenced(detail) }),
  };
}

function valueOf(field, { selected: [label], custom = "" }) {
  const said = custom.trim() || label;
  const option =
    field.options.find((each) => each.label === said) ??
    field.options.find((each) => each.value === said);
  return option?.value ?? (field.takes_text ? said : undefined);
}

/** dsh renders the detail as Markdown, and a command must show exactly as it is. */
function fenced(text) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
