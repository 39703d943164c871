"""The adapters behind `protocol = "json"`, `"jsonl"` and `"text"`."""

import json
import re
from typing import Any, ClassVar

from cliworker.adapter.api import Adapter, Capabilities, Session
from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.launch import Launch
from cliworker.adapter.oneshot.formats import JsonTurn, LinesTurn, RecipeTurn, TextTurn
from cliworker.adapter.oneshot.options import JsonRecipe, LinesRecipe, Models, Recipe, TextRecipe
from cliworker.adapter.oneshot.paths import find_all
from cliworker.model.account import Catalog, Model
from cliworker.model.selection import ACCESS_LEVELS


class _RecipeAdapter(Adapter):
    api_version = 1
    recipe = True
    turn_type: ClassVar[type[RecipeTurn[Any]]]
    options: Recipe

    def __init__(self, options: Recipe) -> None:
        super().__init__(options)
        self.project_files = tuple(options.project_files)
        self.capabilities = Capabilities(
            access=tuple(level for level in ACCESS_LEVELS if level in options.access),
            access_note="its recipe's `access` table does not list that level",
            resume=bool(options.args.resume),
            images=bool(options.args.images),
            efforts=bool(options.args.effort),
            verified=False,
        )

    async def connect(self, launch: Launch) -> Session:
        if launch.session and not self.capabilities.resume:
            raise CliFailure("session-lost", "The recipe has no args.resume, so it cannot resume.")
        return self.turn_type(launch, self.options)

    async def catalog(self, launch: Launch) -> Catalog:
        if (models := self.options.models) is None:
            return Catalog()
        done = await launch.output(*models.command)
        if done.code:
            said = done.stderr.strip() or done.stdout.strip()[-2000:]
            raise classify(f"models.command exited with code {done.code}: {said}")
        ids = dict.fromkeys(_model_ids(models, done.stdout))
        return Catalog(models=[Model(id=id, efforts=models.efforts) for id in ids])


class JsonAdapter(_RecipeAdapter):
    name = "json"
    title = "One-shot recipe (JSON)"
    options_type = JsonRecipe
    turn_type = JsonTurn


class LinesAdapter(_RecipeAdapter):
    name = "jsonl"
    title = "One-shot recipe (JSON lines)"
    options_type = LinesRecipe
    turn_type = LinesTurn


class TextAdapter(_RecipeAdapter):
    name = "text"
    title = "One-shot recipe (text)"
    options_type = TextRecipe
    turn_type = TextTurn


RECIPES: list[type[Adapter]] = [JsonAdapter, LinesAdapter, TextAdapter]


def _model_ids(models: Models, printed: str) -> list[str]:
    if models.format == "lines":
        rows = (re.search(models.pattern, line) for line in printed.splitlines())
        return [row[1] for row in rows if row and row[1]]
    try:
        ids = find_all(json.loads(printed), models.path)
    except (ValueError, RecursionError) as error:
        raise CliFailure("protocol", f"models.command printed no JSON: {error}.") from None
    if not ids or not all(isinstance(id, str) for id in ids):
        hint = "point it at the ids, as in data.*.id"
        raise CliFailure("protocol", f"models.path ({models.path}) finds no names; {hint}.")
    return ids
