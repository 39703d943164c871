// A plugin that shows cliworker a sandbox mode which a later dsh might have.

export const inject = ["sandboxPolicy"];

export function apply({ sandboxPolicy }) {
  const policies = Object.getPrototypeOf(sandboxPolicy);
  const { resolve } = policies;
  policies.resolve = function (request) {
    const isOurs = new Error().stack.includes("cliworker-bridge");
    return isOurs ? { mode: "look-only" } : resolve.call(this, request);
  };
}
