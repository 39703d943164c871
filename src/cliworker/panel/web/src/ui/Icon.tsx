const PATHS = {
  back: "M10 3 5 8l5 5",
  chevron: "m6 4 4 4-4 4",
  plus: "M8 3v10M3 8h10",
  close: "m4 4 8 8M12 4l-8 8",
  check: "m3 8.5 3.2 3L13 4.5",
  up: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  down: "M8 3v10M3.5 8.5 8 13l4.5-4.5",
  stop: "M4.5 4.5h7v7h-7z",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  attach: "M11.5 5v5.5a3.5 3.5 0 0 1-7 0V4.3a2.3 2.3 0 0 1 4.6 0v6a1.1 1.1 0 0 1-2.2 0V5.5",
  settings: "M2.5 5h6m3 0h2M2.5 11h2m3 0h6M10 3v4M6 9v4",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  chat: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  warning: "M8 2.5 14 13H2zM8 6.5v3M8 11.2v.1",
  command: "M2 3h12v10H2zM4.5 6.2 6.5 8l-2 1.8M8.5 10H11",
  edit: "m10.5 3 2.5 2.5-7 7-3.2.7.7-3.2z",
  read: "M4 2.5h5l3 3v8H4zM6.5 8.5h3M6.5 11h3",
  fetch: "M13.5 8a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0Zm0 0h-11M8 2.5c-3 3-3 8 0 11 3-3 3-8 0-11",
  other: "m8 3 5 5-5 5-5-5z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
