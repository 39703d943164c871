"""Project notes: the model adds them with a tool, and the person reads them in a panel."""

from pathlib import Path
from typing import Any

from cliworker import Caller, Method, Panel, Refused, Tool, hookimpl

NOTES = "NOTES.txt"


async def add_note(host: object, caller: Caller, arguments: dict[str, Any]) -> str:
    if caller.read_only:
        raise Refused("No note can be added in plan or read-only mode.")
    with (caller.project / NOTES).open("a", encoding="utf-8") as notes:
        print(*arguments["text"].split(), file=notes)
    return "Noted."


async def list_notes(host: object, caller: Caller) -> list[str]:
    notes = caller.project / NOTES
    return notes.read_text("utf-8-sig").splitlines() if notes.exists() else []


@hookimpl
def register_tools() -> list[Tool]:
    parameters = {
        "type": "object",
        "properties": {"text": {"type": "string", "minLength": 1}},
        "required": ["text"],
    }
    return [Tool("notes_add", "Add a line to the project's notes.", parameters, add_note)]


@hookimpl
def pre_step(message: str) -> list[str]:
    return ["Save this with the notes_add tool."] if message.lower().startswith("note:") else []


@hookimpl
def sidebar_slot() -> list[Panel]:
    return [Panel("notes", "Notes", Path(__file__).with_name("panel.js"))]


@hookimpl
def gateway_methods() -> list[Method]:
    return [Method("notes.list", list_notes)]
