// A plugin that stands in for dsh's question cards, and lets the test answer them.

export function apply(ctx, { url }) {
  const headers = { "content-type": "application/json" };
  const post = (path, body, signal) =>
    fetch(url + path, { method: "POST", headers, body: JSON.stringify(body), signal });
  ctx.on("user-questions/request", async ({ questions, signal }) => {
    signal.addEventListener("abort", () => post("/withdrawn", {}).catch(() => null));
    const { answers } = await (await post("/card", { questions }, signal)).json();
    if (!answers) throw Object.assign(new Error("dismissed"), { code: "ASK_CANCELLED" });
    return { answers };
  });
}
