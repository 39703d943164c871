// The service words its questions in English. These are the ones that the panel can translate.

import { t, type Text } from "../i18n";

const TITLES: Text[] = [
  "{name} asks to run a command",
  "{name} asks to change files",
  "{name} asks to read files",
  "{name} asks to use the network",
  "{name} asks to use a tool",
];
const ANSWERS = new Map<string, Text>([
  ["once", "Allow once"],
  ["worker", "Allow for this worker"],
  ["project", "Always allow in this project"],
  ["deny", "Deny"],
  ["yes", "Yes"],
  ["no", "No"],
]);

export function questionTitle(title: string): string {
  const [name = ""] = title.split(" ", 1);
  const known = TITLES.find((each) => each === `{name}${title.slice(name.length)}`);
  return known ? t(known, { name }) : title;
}

export function answerName(value: string, otherwise = value): string {
  const known = ANSWERS.get(value);
  return known ? t(known) : otherwise;
}
