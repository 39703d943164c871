// cliworker's plugin for dsh. It knows the hooks, questions, notices and jobs; nothing of workers.

import { Conversations, outsider } from "./conversations.js";
import { serveGateway } from "./gateway.js";
import { Service } from "./service.js";

export const name = "cliworker";
export const inject = ["tools", "agents"];

const BOOT_MS = 15_000;
const PRE_STEP_MS = 8_000;

export async function apply(ctx, config) {
  if (process.env.CLIWORKER_WORKER) return;
  const service = new Service(config);
  const conversations = new Conversations(ctx, service);
  const offerTools = untilItWorks((signal) => registerTools(ctx, service, conversations, signal));
  const warn = (error) => void ctx.logger.warn(`cliworker: ${error.message}`);

  ctx.on("agent/pre-step", async ({ agent, messages }, next) => {
    const decision = await next();
    const conversation = conversations.rootedAt(agent);
    if (decision.kind !== "enter" || !conversation) return decision;
    const signal = AbortSignal.timeout(PRE_STEP_MS);
    const { notices } = conversation;
    const receipts = [];
    const message = personsWords(messages);
    const instructions =
      message && (await conversation.preStep(message, { signal, receipts }).catch(warn));
    if (instructions) await offerTools(signal).catch(warn);
    const texts = [...(instructions || []), ...(await notices.claim(signal, receipts))];
    const added = notices.asMessages(texts, receipts);
    return { ...decision, messages: [...decision.messages, ...added] };
  });
  ctx.inject(["connection"], (web) => serveGateway(web, service, conversations));
  await offerTools(AbortSignal.timeout(BOOT_MS)).catch((error) =>
    console.error(`cliworker: ${error.message}`),
  );
}

async function registerTools(ctx, service, conversations, signal) {
  const tools = await service.request("tools", { caller: outsider() }, { signal });
  for (const { name, description, parameters } of tools) {
    ctx.tools.register({
      name,
      description,
      parameters,
      output: {
        schema: { type: "string" },
        render: (_arguments, text) => [{ type: "text", text }],
      },
      isConcurrencySafe: () => true,
      execute: (args, { agent, signal }) =>
        conversations.around(agent).useTool(agent, name, args, signal),
    });
  }
}

function personsWords(messages) {
  return messages
    .filter(({ source }) => source.kind === "user")
    .flatMap(({ content }) => content.filter(({ type }) => type === "text").map(({ text }) => text))
    .join("\n");
}

function untilItWorks(action) {
  let attempt;
  return (signal) =>
    (attempt ??= action(signal).catch((error) => {
      attempt = null;
      throw error;
    }));
}
