"""Our one item in a list in the person's YAML file. Every other byte of the file stays as it is."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from cliworker.atomic import replace_file
from cliworker.model.errors import Refused


@dataclass(frozen=True)
class YamlList:
    file: Path
    keys: Sequence[str]
    """The way from the top of the file to the list."""
    is_ours: Callable[[Any], bool]
    """Given an item as plain data, with every scalar as text."""

    def read(self) -> str:
        try:
            return self.file.read_bytes().decode() if self.file.exists() else ""
        except UnicodeDecodeError:
            raise Refused(f"{self.file} is not UTF-8. Save it as that, and try again.") from None

    def write(self, text: str) -> None:
        if text != self.read():
            replace_file(self.file, text.encode(), keep_mode=True)

    def find(self, text: str) -> Any:
        """Our item, or None."""
        return next(filter(self.is_ours, self._items(text)), None)

    def put(self, text: str, item: object) -> str:
        if self.find(text) == item:
            return text
        if ours := self._our_node(text):
            edited = _splice(text, ours.start_mark.index, _end(ours), _inline(item))
        else:
            edited = self._add(text, item)
        return self._checked(text, edited, item)

    def remove(self, text: str) -> str:
        ours, (items, _) = self._our_node(text), self._descend(text)
        if ours is None or not isinstance(items, SequenceNode):
            return text
        start, end = ours.start_mark.index, _end(ours)
        if items.flow_style:
            edited = text[:start] + re.sub(r"\A\s*, ?", "", text[end:])
        elif len(items.value) > 1:
            edited = _without_lines(text, text.rfind("-", 0, start), end)
        else:
            # With no item at all it would be null, which is not a list.
            indent = items.start_mark.column + 2 if self.keys else items.start_mark.column
            empty = " " * indent + "[]"
            edited = _splice(text, _line_start(text, items.start_mark.index), end, empty)
        return self._checked(text, edited, None)

    def _add(self, text: str, item: object) -> str:
        node, missing = self._descend(text)
        entry = _entry(missing, item)
        if isinstance(node, CollectionNode) and node.flow_style:
            inside = node.start_mark.index + 1
            return _splice(text, inside, inside, f"{entry}, " if node.value else entry)
        newline = "\r\n" if "\r\n" in text else "\n"
        if isinstance(node, ScalarNode) and len(missing) < len(self.keys):
            space = "" if node.value else " "
            return _splice(
                text, node.start_mark.index, _end(node), space + _enclosed(missing, item)
            )
        indent = " " * (node.start_mark.column if isinstance(node, CollectionNode) else 0)
        line = f"{indent}{'' if missing else '- '}{entry}{newline}"
        if node is None or len(missing) == len(self.keys):
            return text + line if text[-1:] in ("", "\n") else text + newline + line
        start = _line_start(text, node.start_mark.index)
        return _splice(text, start, start, line)

    def _descend(self, text: str) -> tuple[Node | None, Sequence[str]]:
        """The deepest node on the way to the list, and the keys that are missing below it."""
        try:
            node, missing = yaml.compose(text, yaml.SafeLoader), self.keys
        except yaml.YAMLError as error:
            raise Refused(
                f"{self.file} is not valid YAML. Mend it, and try again.\n{error}"
            ) from None
        while missing and isinstance(node, MappingNode):
            below = [value for key, value in node.value if key.value == missing[0]]
            if not below:
                return node, missing
            node, missing = below[-1], missing[1:]
        is_list = isinstance(node, SequenceNode) and not missing
        if is_list or node is None or node.tag.endswith(":null"):
            return node, missing
        place = f"at {'.'.join(self.keys)}" if self.keys else "at its top"
        raise Refused(f"{self.file} should have a list {place}. Mend it, and try again.")

    def _nodes(self, text: str) -> list[Node]:
        node, _ = self._descend(text)
        return list(node.value) if isinstance(node, SequenceNode) else []

    def _items(self, text: str) -> list[Any]:
        return [yaml.BaseLoader("").construct_document(node) for node in self._nodes(text)]

    def _our_node(self, text: str) -> Node | None:
        pairs = zip(self._nodes(text), self._items(text), strict=True)
        return next((node for node, item in pairs if self.is_ours(item)), None)

    def _checked(self, before: str, after: str, item: object) -> str:
        """Anchors and other rare layouts can defeat an edit in place."""

        def others(text: str) -> list[Any]:
            return [each for each in self._items(text) if not self.is_ours(each)]

        try:
            if self.find(after) == item and others(after) == others(before):
                return after
        except Refused:
            pass
        change = "remove cliworker's entry" if item is None else f"add {_entry(self.keys, item)}"
        raise Refused(f"Cannot safely edit {self.file}. By hand, {change}")


def _inline(item: object) -> str:
    """JSON is YAML too."""
    return (
        item if isinstance(item, str) and item.isalpha() else json.dumps(item, ensure_ascii=False)
    )


def _entry(keys: Sequence[str], item: object) -> str:
    return f"{keys[0]}: {_enclosed(keys[1:], item)}" if keys else _inline(item)


def _enclosed(keys: Sequence[str], item: object) -> str:
    return f"{{{_entry(keys, item)}}}" if keys else f"[{_inline(item)}]"


def _end(node: Node) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1 or int(text.startswith("\ufeff"))


def _without_lines(text: str, start: int, end: int) -> str:
    return text[: _line_start(text, start)] + re.sub(r"\A[ \t]*\r?\n?", "", text[end:])


def _splice(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]
