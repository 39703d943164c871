"""A store of each format that was ever written still opens, with nothing lost."""

import re
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
from tests.desk import verdict

import cliworker
from cliworker import Caller, Refused, open_host
from cliworker.store.api import Store
from cliworker.store.database import FORMAT_VERSION

SAMPLES = Path(__file__).parents[1] / "samples"
each_format = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


def sample(version, path):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((SAMPLES / f"store-{version}.sql").read_text("utf-8"))
    return path


def column(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return [value for [value] in connection.execute(query)]


def record_models():
    """Each kind of record, with the model that today's code reads it as."""
    root, models = Path(cliworker.__file__).parents[1], {}
    for file in root.glob("cliworker/**/*.py"):
        for kind, name in re.findall(r'\.records\("([\w-]+)", (\w+)\)', file.read_text("utf-8")):
            module = import_module(".".join(file.relative_to(root).with_suffix("").parts))
            models[kind] = getattr(module, name)
    return models


@each_format
def test_every_row_of_a_sample_reads(tmp_path, version):
    path, models = sample(version, tmp_path / "store"), record_models()
    tables = ("workers", "runs", "events", "notices", "records")
    rows = {table: column(path, f"SELECT count(*) FROM {table}")[0] for table in tables}
    kinds = column(path, "SELECT DISTINCT kind FROM records")
    conversations = column(path, "SELECT DISTINCT conversation FROM notices")
    with closing(Store(path)) as store:
        workers = [*store.workers.latest(), *store.workers.latest(removed=True)]
        read = {
            "workers": len(workers),
            "runs": sum(len(store.runs.of(each.id)) for each in workers),
            "events": sum(len(store.events.after(each.id, 0)) for each in workers),
            "notices": sum(len(store.notices.pending(each)) for each in conversations),
            "records": sum(len(store.records(kind, models[kind]).all()) for kind in kinds),
        }
    assert read == rows
    assert all(rows.values())


@each_format
@pytest.mark.anyio
async def test_a_host_takes_up_where_a_sample_left_off(tmp_path, version):
    sample(version, tmp_path / "state" / "cliworker.db")
    caller = Caller(directory=Path("/home/me/shop"))
    async with open_host(tmp_path) as host:
        first = await host.call(caller, "runs.status", {"worker": "fake-1", "run": 1})
        busy = await host.call(caller, "runs.status", {"worker": "busy", "run": 1})
        lanes = await host.call(caller, "lanes.list")
    assert (first["state"], first["reply"][-9:]) == ("completed", "Fixed. 好。")
    assert (verdict(busy), busy["reply"]) == (("interrupted", "service-died"), "Half")
    assert [lane["name"] for lane in lanes] == ["quick"]


def test_the_tables_change_only_with_the_format(tmp_path):
    Store(new := tmp_path / "new").close()
    query = "SELECT sql FROM sqlite_schema ORDER BY name"
    assert column(new, query) == column(sample(FORMAT_VERSION, tmp_path / "kept"), query)


def test_a_file_that_is_no_store_is_refused_untouched(tmp_path):
    (path := tmp_path / "store").write_bytes(content := b"Not a database. " * 100)
    with pytest.raises(Refused, match="Nothing in it was changed"):
        Store(path)
    assert path.read_bytes() == content
