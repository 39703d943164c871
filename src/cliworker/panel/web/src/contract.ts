// What a host and a panel agree on.

export type Theme = "light" | "dark";

export interface Stream {
  done: Promise<unknown>;
  close(): void;
}

export interface CallOptions {
  /** Ids of the questions that this call raised, and that the person has since settled. */
  answers?: string[];
  /** Replaces the caller's, for a worker of another project. */
  directory?: string;
}

export interface Context {
  call(method: string, parameters: object, options?: CallOptions): Promise<unknown>;
  stream(
    method: string,
    parameters: object,
    onItem: (item: unknown) => void,
    options?: Pick<CallOptions, "directory">,
  ): Stream;
  harness: "dsh" | "hermes" | "web";
  inConversation: boolean;
  locale: string;
  theme(): Theme;
  onTheme(listener: () => void): () => void;
}

export type Mount = (root: HTMLElement, context: Context) => () => void;

export interface Failure extends Error {
  code?: number;
  data?: unknown;
}

export const REFUSED = 1;
export const ANSWER_NEEDED = 2;
export const UNREACHABLE = 4;
