"""The dashboard's routes. Hermes loads this file by itself, and mounts it behind its own login."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

# Hermes gives this file no package, so the plugin's folder becomes one.
_package = sys.modules["cliworker_dashboard"] = ModuleType("cliworker_dashboard")
_package.__path__ = [str(Path(__file__).parents[1])]
_service = import_module("cliworker_dashboard.service").find_service()
_gateway = import_module("cliworker_dashboard.gateway").Gateway(_service)


async def rpc(request: Request) -> Response:
    return JSONResponse(await _gateway.rpc(await request.json()))


async def channel(request: Request) -> Response:
    lines = _gateway.channel((await request.json())["channel"])
    return StreamingResponse(lines, media_type="text/event-stream")


router = import_module("fastapi").APIRouter()
router.add_api_route("/rpc", rpc, methods=["POST"])
router.add_api_route("/channel", channel, methods=["POST"])
