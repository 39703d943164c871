import anyio
import pytest
from tests.reliability.clis import add_clis
from tests.reliability.puppet import CONFIG, install_puppet


@pytest.fixture
def box(box):
    add_clis(box)
    return box


@pytest.fixture
def puppet(desk):
    """`await puppet(play)` starts a worker whose turns are `play(report)`, and gives its name."""
    plays = {}
    install_puppet(desk.host, lambda prompt, launch: plays[prompt.split()[0]](launch.report))
    desk.box.configure(CONFIG)

    async def start(play, by=None, **arguments):
        plays[play.__name__] = play
        return await desk.start(
            play.__name__, by, **{"cli": "puppet", "access": "read"} | arguments
        )

    return start


@pytest.fixture
def eventually():
    async def wait(condition):
        with anyio.fail_after(60):
            while not (value := condition()):
                await anyio.sleep(0.002)
        return value

    return wait
