// Jobs in dsh's own list, with its Stop button.

const STATUS = { completed: "completed", failed: "failed", stopped: "killed" };
// The reasons that dsh gives when it cancels a job. Any other comes from the model's job_kill.
const BY_PERSON = "cancelled by the user";
const BY_SHUTDOWN = ["owner disposed", "jobs service disposed"];
const SETTLE_MS = 60_000;

export class Jobs {
  #conversation;
  #shown = new Set();

  constructor(conversation) {
    this.#conversation = conversation;
    // A resumed conversation may have left some running.
    conversation
      .call("jobs.list", {}, { passive: true, signal: conversation.signal })
      .then((jobs) => jobs.forEach((job) => this.show(job)), conversation.warn);
  }

  show(job) {
    const { ctx, agent, warn } = this.#conversation;
    if (this.#shown.has(job.id)) return;
    try {
      const run = (handle) => this.#track(job.id, handle);
      ctx.get("jobs")?.start({ kind: "cliworker", label: job.label, owner: agent.session.id, run });
    } catch (error) {
      warn(error); // The list is full, or this mode has none. The job runs all the same.
    }
  }

  #track(id, handle) {
    const conversation = this.#conversation;
    const left = new AbortController();
    this.#shown.add(id);
    const cancel = (reason) => {
      if (BY_SHUTDOWN.includes(reason)) return left.abort(); // The job outlives dsh.
      conversation
        .call("jobs.stop", { id }, { actor: reason === BY_PERSON ? "person" : "model" })
        .catch(conversation.warn);
    };
    return {
      cancel,
      done: this.#outcome(id, handle, AbortSignal.any([left.signal, conversation.signal])),
    };
  }

  async #outcome(id, handle, signal) {
    const { ctx, agent, warn } = this.#conversation;
    let last;
    const onProgress = (progress) => {
      last = progress;
      if (progress.state === "running") handle.updateProgress(progress.detail);
    };
    await this.#conversation.follow("jobs.watch", { id }, onProgress, signal);
    this.#shown.delete(id);
    // dsh announces the end of a job unless someone waits for it, and our notice says more.
    ctx.get("jobs")?.wait(handle.id, SETTLE_MS, agent.session.id).catch(warn);
    if (!STATUS[last?.state])
      return { status: "failed", detail: "no longer followed here; it may still run" };
    return {
      status: STATUS[last.state],
      result: last.result,
      ...(last.detail && { detail: last.detail }),
    };
  }
}
