// The browser half: one tab in dsh's right sidebar for each panel.

window.__ModuleLoader__.load({
  id: "cliworker-dsh-bridge",
  factory(load) {
    const React = load("react");
    const SLOT = "sidebar.right.pane.tab";
    const RETRY_MS = 5_000;
    const VARIABLES = {
      bg: "var(--dsw-alias-bg-base)",
      surface: "var(--dsw-alias-bg-module-platform)",
      text: "var(--dsw-alias-label-primary)",
      muted: "var(--dsw-alias-label-secondary)",
      border: "var(--dsw-alias-border-l2)",
      accent: "var(--dsw-alias-state-business-primary)",
      font: "var(--dsw-font-family)",
    };
    const url = (name) => new URL(`api/cliworker/${name}`, document.baseURI).href;
    const kindOf = (panel) => `cliworker-${panel.id}`;

    function addTab(ctx, panel, show) {
      function Body({ sessionId }) {
        const pane = React.useRef(null);
        React.useEffect(() => show(pane.current, sessionId), [sessionId]);
        return React.createElement("div", { ref: pane, style: { height: "100%" } });
      }
      const id = kindOf(panel);
      const title = () => panel.title;
      const guide = [{ id: "open", order: 50, title, description: () => "cliworker" }];
      ctx.effect(() => ctx.sidebarRightTabs.register({ id, kind: id, title, guide }));
      ctx.effect(() =>
        ctx.slots.inject(SLOT, () => ctx.slots.register({ name: SLOT, key: id }, Body)),
      );
    }

    async function addPanels(ctx, signal) {
      const { Gateway, showPanel } = await import(url("pane.js"));
      const gateway = new Gateway((name, options) => fetch(url(name), options));
      const panels = await gateway.request("panels");
      for (const panel of panels) {
        const host = { harness: "dsh", variables: VARIABLES };
        addTab(ctx, panel, (element, chat) =>
          showPanel(element, gateway, panel.id, { ...host, chat }),
        );
      }
      // cliworker lists its own panel first.
      if (panels.length)
        gateway.listen((chat) => ctx.sidebarRight.openTabIn(chat, kindOf(panels[0])), signal);
    }

    function apply(ctx) {
      const unloaded = new AbortController();
      ctx.effect(() => () => unloaded.abort());
      const attempt = () => unloaded.signal.aborted || addPanels(ctx, unloaded.signal).catch(retry);
      const retry = (error) => {
        console.warn("cliworker:", error);
        if (error.code) setTimeout(attempt, RETRY_MS);
      };
      attempt();
    }

    return { inject: ["slots", "sidebarRightTabs", "sidebarRight"], apply };
  },
});
