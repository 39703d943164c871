"""What adapters build on. An adapter turns a wire format into events; the runtime decides state."""

from cliworker.adapter.api import API_VERSION, Adapter, Capabilities, Options, Program, Session
from cliworker.adapter.channel import Channel, Message, Promise
from cliworker.adapter.failure import CliFailure, classify
from cliworker.adapter.jsonrpc import RpcError, RpcPeer
from cliworker.adapter.launch import Launch, Settings
from cliworker.adapter.process import Finished, Process
from cliworker.adapter.turn import Approval, Image, Outcome, Prompt, Reporter, Said
from cliworker.hookspec import hookimpl
from cliworker.model.account import Account, Catalog, Model, NativeSession, Quota, Window
from cliworker.model.question import Field, Option
from cliworker.model.run import Usage

__all__ = [
    "API_VERSION",
    "Account",
    "Adapter",
    "Approval",
    "Capabilities",
    "Catalog",
    "Channel",
    "CliFailure",
    "Field",
    "Finished",
    "Image",
    "Launch",
    "Message",
    "Model",
    "NativeSession",
    "Option",
    "Options",
    "Outcome",
    "Process",
    "Program",
    "Promise",
    "Prompt",
    "Quota",
    "Reporter",
    "RpcError",
    "RpcPeer",
    "Said",
    "Session",
    "Settings",
    "Usage",
    "Window",
    "classify",
    "hookimpl",
]
