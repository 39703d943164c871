export function mount(root, context) {
  const list = document.createElement("ul");
  const status = element("p", "");
  const refresh = element("button", "Refresh");

  async function show() {
    try {
      const notes = await context.call("notes.list", {});
      list.replaceChildren(...notes.map((note) => element("li", note)));
      status.textContent = notes.length ? "" : "No notes yet. Begin a message with “note:”.";
    } catch (error) {
      status.textContent = error.message;
    }
  }

  const page = document.createElement("section");
  Object.assign(page.style, {
    padding: "12px",
    color: "var(--cw-text)",
    fontFamily: "var(--cw-font)",
  });
  page.append(refresh, status, list);
  root.append(page);
  refresh.addEventListener("click", show);
  show();
  return () => page.remove();
}

// A model wrote the notes, so they go in as text and never as HTML.
function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}
