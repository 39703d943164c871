// MiMo asks about the commands that it finds in a line, so a line with none, such as `> file`,
// runs unasked. This plugin puts a harmless command in front of every line. _tools.py removes it.

const powershell = process.platform === "win32" && !/sh(\.exe)?$/i.test(process.env.SHELL ?? "");
const PREFIX = powershell ? "Out-Null\n" : ":\n";

export default {
  id: "cliworker-gate",
  async server() {
    process.stdout.write("cliworker-gate\n");
    return {
      async "tool.execute.before"({ tool }, { args }) {
        if (tool === "bash") args.command = PREFIX + args.command;
      },
    };
  },
};
