"""The base class of every model."""

from pydantic import BaseModel, ConfigDict


class Data(BaseModel):
    # Deferred, so that the service starts without building models that a request never meets.
    model_config = ConfigDict(defer_build=True, extra="forbid")
