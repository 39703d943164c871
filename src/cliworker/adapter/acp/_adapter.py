"""The base class of every ACP agent's adapter."""

from collections.abc import Sequence
from typing import ClassVar

from cliworker.adapter.acp._session import AcpSession
from cliworker.adapter.api import Adapter, Session
from cliworker.adapter.launch import Launch
from cliworker.adapter.turn import Said
from cliworker.model.account import Account, Catalog, NativeSession


class AcpAdapter(Adapter):
    session_type: ClassVar[type[AcpSession]] = AcpSession

    def session(self, launch: Launch) -> AcpSession:
        return self.session_type(launch)

    async def connect(self, launch: Launch) -> Session:
        session = await self._started(launch)
        await session.open()
        await session.configure()
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        session = await self._started(launch)
        return Catalog(models=await session.models())

    async def account(self, launch: Launch) -> Account:
        session = await self._started(launch)
        if not await session.logged_in():
            return Account(logged_in=False)
        return Account(logged_in=True, method=session.auth())

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        session = await self._started(launch)
        return await session.agent.sessions()

    async def history(self, launch: Launch) -> Sequence[Said]:
        if launch.session is None:
            return []
        session = await self._started(launch)
        return await session.history(launch.session)

    async def _started(self, launch: Launch) -> AcpSession:
        session = self.session(launch)
        await session.start()
        return session
