"""Every command: the function that sets up its parser, what it does, and an example."""

COMMANDS = {
    "run": ("run:run", "Start a worker", 'run codex "Fix the login bug"'),
    "followup": ("run:followup", "Send a worker its next prompt", 'followup codex-1 "Add a test"'),
    "status": ("status:status", "Show one worker's result, or all", "status codex-1 --wait"),
    "log": ("log:log", "Show a worker's conversation", "log codex-1 --follow"),
    "stop": ("control:stop", "Stop a worker and what is queued for it", "stop codex-1"),
    "approve": ("approve:approve", "Allow what a worker waits on", "approve codex-1 --always"),
    "deny": ("approve:deny", "Refuse what a worker waits on", "deny codex-1"),
    "rename": ("control:rename", "Rename a worker", "rename codex-1 login-fix"),
    "remove": ("control:remove", "Move a worker to the trash", "remove codex-1"),
    "restore": ("control:restore", "Bring a worker back from the trash", "restore codex-1"),
    "trust": ("control:trust", "Let this project's own CLI configuration run", "trust"),
    "route": ("route:route", "Show what a message would ask for", 'route "Ask Codex to review"'),
    "install": ("install:install", "Connect a harness to cliworker", "install claude"),
    "uninstall": ("install:uninstall", "Disconnect a harness", "uninstall claude"),
    "service": ("service:service", "Show or stop the background service", "service status"),
    "completion": ("completion:completion", "Print a shell completion script", "completion zsh"),
}
