"""The base class of every model."""

from pydantic import VERSION, BaseModel, ConfigDict

# Older releases cannot serialise a deferred model inside a dict. Hermes pins one of those.
_CAN_DEFER = tuple(map(int, VERSION.split(".")[:2])) >= (2, 14)


class Data(BaseModel):
    # Deferred, so that the service starts without building models that a request never meets.
    model_config = ConfigDict(defer_build=_CAN_DEFER, extra="forbid")
