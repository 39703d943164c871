// A plugin that ends a step which has been handed a notice, before dsh has logged that notice.

export function apply(ctx, { how, url }) {
  ctx.on("agent/pre-step", async ({ messages }, next) => {
    if (!messages.some(({ source }) => source.kind === "cliworker")) return next();
    const headers = { "content-type": "application/json" };
    await fetch(`${url}/trouble`, { method: "POST", headers, body: "{}" });
    if (how === "kill") process.kill(process.pid, "SIGKILL");
    throw new Error("This step fails.");
  });
}
