"""`cliworker_changes`."""

import json
from typing import Any

from cliworker.core.changes.diffs import Diff, diff_of
from cliworker.core.changes.merging import apply, discard
from cliworker.core.reach import find_worker
from cliworker.core.tool_schema import choice, parameters, text
from cliworker.extension import Tool
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.runtime.summary import DATA_WARNING, change_words
from cliworker.text import first_few

_DIFF_CHARS = 16_000
_LISTED = 50


async def _changes(host: Host, caller: Caller, arguments: dict[str, Any]) -> str:
    worker = find_worker(host, caller, arguments["worker"])
    if arguments["action"] == "discard":
        await discard(host, caller, worker)
        return f"The private copy of {worker.name} is deleted."
    if arguments["action"] == "apply":
        changes = (await apply(host, caller, worker)).changes
        return json.dumps({"applied": _some([*map(change_words, changes)])}, ensure_ascii=False)
    paths = [arguments["path"]] if "path" in arguments else []
    diff = await diff_of(host, caller, worker, arguments.get("run"), paths)
    return f"{json.dumps(_shortened(diff), ensure_ascii=False)}\n{DATA_WARNING}"


def _shortened(diff: Diff) -> dict[str, Any]:
    whole = "".join(file.text for file in diff.files)
    rest = f"Cut from {len(whole):,} characters. Give a path, or read the files themselves."
    report = {
        "named_by_no_step": _some([file.path for file in diff.files if not file.named]),
        "unmeasured": _some(diff.unmeasured),
        "diff": whole[:_DIFF_CHARS],
        "rest": rest if len(whole) > _DIFF_CHARS else None,
    }
    files = _some([*map(change_words, diff.files)])
    return {
        "run": diff.run or "unapplied",
        "changes": files,
        **{k: v for k, v in report.items() if v},
    }


def _some(lines: list[str]) -> list[str]:
    return first_few(lines, _LISTED)


TOOL = Tool(
    "cliworker_changes",
    "Show what a worker really changed, or apply or discard an isolated worker's work.",
    parameters(
        ["worker", "action"],
        worker=text(),
        action=choice("diff", "apply", "discard"),
        run={"type": "integer", "minimum": 1},
        path=text(),
    ),
    _changes,
)
