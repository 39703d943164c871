// The dashboard's tab. Hermes gives a plugin one, so several panels share it.

(() => {
  const { React, authedFetch, components } = window.__HERMES_PLUGIN_SDK__;
  const { createElement: h, useEffect, useRef, useState } = React;
  const HOST = {
    harness: "hermes",
    variables: {
      bg: "var(--background-base)",
      surface: "var(--color-secondary)",
      text: "var(--midground-base)",
      muted: "var(--color-text-secondary)",
      border: "var(--color-border)",
      accent: "var(--midground-base)",
      font: "var(--theme-font-sans)",
    },
  };
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const loaded = import(new URL("pane.js", script.src).href).then(
    ({ Gateway, showPanel }) => {
      const gateway = new Gateway((route, options) =>
        authedFetch(`/api/plugins/cliworker/${route}`, options),
      );
      return {
        list: () => gateway.request("panels"),
        show: (element, id) => showPanel(element, gateway, id, HOST),
      };
    },
  );

  function Pane({ show, id }) {
    const pane = useRef(null);
    useEffect(() => show(pane.current, id), [id]);
    return h("div", { ref: pane, style: { flex: 1, minHeight: 0 } });
  }

  function Switcher({ panels, current, choose }) {
    const button = ({ id, title }) =>
      h(
        components.TabsTrigger,
        { key: id, value: id, active: id === current, onClick: () => choose(id) },
        title,
      );
    return h(components.TabsList, null, panels.map(button));
  }

  function Page() {
    const [{ panels = [], show, problem }, setState] = useState({});
    const [chosen, choose] = useState();
    useEffect(() => {
      loaded
        .then(async ({ list, show }) => ({ show, panels: await list() }))
        .then(setState, (error) =>
          setState({ problem: `${error.message} Run \`cliworker doctor\`.` }),
        );
    }, []);
    const current = chosen ?? panels[0]?.id;
    return h(
      "div",
      {
        style: { display: "flex", flexDirection: "column", gap: 8, height: "calc(100dvh - 7rem)" },
      },
      problem && h("p", { role: "alert" }, problem),
      panels.length > 1 && h(Switcher, { panels, current, choose }),
      current && h(Pane, { show, id: current }),
    );
  }

  window.__HERMES_PLUGINS__.register("cliworker", Page);
})();
