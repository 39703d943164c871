// Pi runs every tool unasked. This extension first puts each call to cliworker, as a dialog.
// The other end is in _dialogs.py.

const GATE = "cliworker-gate";
const WHOLE = new Set(["command", "cwd", "path"]);
const PREVIEW_CHARS = 20_000;

// A file's content is only shown, and OMP mangles a message of more than 1 MiB.
const shorten = (key, value) =>
  typeof value === "string" && value.length > PREVIEW_CHARS && !WHOLE.has(key)
    ? `${value.slice(0, PREVIEW_CHARS)}… (${value.length - PREVIEW_CHARS} more characters)`
    : value;

export default function (pi) {
  pi.on("session_start", (_event, context) => context.ui.notify(GATE));

  pi.on("tool_call", async ({ toolCallId, toolName, input }, context) => {
    const call = JSON.stringify({ id: toolCallId, name: toolName, arguments: input }, shorten);
    if (!(await context.ui.confirm(GATE, call))) {
      return { block: true, reason: "Permission was denied. Do not try another way to do this." };
    }
  });
}
