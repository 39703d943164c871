import { REFUSED, UNREACHABLE, type Context, type Failure } from "../contract";

/** One line of a response: a stream's item, the result or a failure. */
interface Line {
  item?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data: unknown };
}

/** The page's own query holds the token. */
export const address = (path: string) => new URL(path + location.search, location.href).href;

export const call: Context["call"] = (name, parameters, options) =>
  request("call", { name, arguments: parameters, ...options });

export const stream: Context["stream"] = (name, parameters, onItem, options) => {
  const closer = new AbortController();
  const done = request(
    "stream",
    { name, arguments: parameters, ...options },
    onItem,
    closer.signal,
  );
  return {
    done: done.catch((error) => (closer.signal.aborted ? null : Promise.reject(error))),
    close: () => closer.abort(),
  };
};

export async function request(
  path: string,
  body: object,
  onItem?: (item: unknown) => void,
  signal?: AbortSignal,
): Promise<unknown> {
  const response = await fetch(address(path), {
    method: "POST",
    body: JSON.stringify(body),
    signal,
  }).catch(lost);
  if (!response.ok) throw failure(REFUSED, await response.text());
  for await (const line of lines(response.body!)) {
    if (line.error) throw failure(line.error.code, line.error.message, line.error.data);
    if ("result" in line) return line.result;
    onItem?.(line.item);
  }
  return lost();
}

async function* lines(body: ReadableStream<BufferSource>): AsyncGenerator<Line> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value } = await reader.read().catch(lost);
    if (value === undefined) return;
    const parts = value.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop()!;
    for (const part of parts) yield JSON.parse(part);
  }
}

function lost(): never {
  throw failure(UNREACHABLE, "The connection to `cliworker panel` was lost.");
}

function failure(code: number, message: string, data?: unknown): Failure {
  return Object.assign(new Error(message), { code, data });
}
