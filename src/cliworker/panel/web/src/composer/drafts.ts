import { Cell } from "../cell";
import type { Failure } from "../contract";
import { Declined } from "../gateway";
import { t } from "../i18n";

/** The service takes 64 MiB in a request, and Base64 adds a third. */
const UPLOAD_MIB = 40;

export interface Draft {
  text: string;
  files: File[];
  sending?: boolean;
  error?: Failure;
}

export interface Message {
  prompt: string;
  uploads: { name: string; data: string }[];
}

// In memory only. They outlive the view, so leaving it neither loses one nor frees it to be resent.
const drafts = new Map<string, Cell<Draft>>();

export function draftFor(key: string): Cell<Draft> {
  if (!drafts.has(key)) drafts.set(key, new Cell<Draft>({ text: "", files: [] }));
  return drafts.get(key)!;
}

export function edit(draft: Cell<Draft>, change: Partial<Draft>): void {
  draft.set({ ...draft.value, ...change });
}

/** At most one delivery at a time. Only what was delivered leaves the draft. */
export async function send(draft: Cell<Draft>, deliver: (message: Message) => Promise<void>) {
  const { text, files, sending } = draft.value;
  if (sending || !text.trim()) return;
  edit(draft, { sending: true, error: undefined });
  try {
    await deliver({ prompt: text, uploads: await uploadsOf(files) });
    const now = draft.value;
    draft.set({
      text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
      files: now.files.filter((file) => !files.includes(file)),
    });
  } catch (error) {
    edit(draft, {
      sending: false,
      error: error instanceof Declined ? undefined : (error as Error),
    });
  }
}

async function uploadsOf(files: File[]): Promise<Message["uploads"]> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > UPLOAD_MIB * 2 ** 20) {
    throw new Error(
      t("The files are over {limit} MiB. Name them in the prompt instead.", { limit: UPLOAD_MIB }),
    );
  }
  return Promise.all(files.map(async (file) => ({ name: file.name, data: await base64(file) })));
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(";base64,")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(t("Cannot read {name}. Attach it again.", { name: file.name })));
    reader.readAsDataURL(file);
  });
}
