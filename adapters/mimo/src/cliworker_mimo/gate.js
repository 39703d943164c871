// Two things that MiMo's settings cannot do.

const powershell = process.platform === "win32" && !/sh(\.exe)?$/i.test(process.env.SHELL ?? "");
const PREFIX = powershell ? "Out-Null\n" : ":\n";

export default {
  id: "cliworker-gate",
  async server(_input, { asks }) {
    process.stdout.write("cliworker-gate\n");
    return {
      // MiMo asks about the commands that it finds in a line, so a line with none, such as
      // `> file`, would run unasked. This one is harmless; _tools.py leaves it out of the record.
      async "tool.execute.before"({ tool }, { args }) {
        if (asks && tool === "bash") args.command = PREFIX + args.command;
      },
      // With the password, a command could answer its own requests.
      async "shell.env"(_call, { env }) {
        env.MIMOCODE_SERVER_PASSWORD = "";
      },
    };
  },
};
