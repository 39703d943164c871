"""doc/reliability.md and doc/security.md stay true."""

import re
from pathlib import Path

import pytest

from cliworker import limits
from cliworker.config.schema import Config
from cliworker.workspace import limits as workspace_limits

ROOT = Path(__file__).parents[2]
UNITS = {"": 1, "Ki": 1024, "Mi": 1024 * 1024}


def constants(module, prefix=""):
    names = (name for name in vars(module) if name.isupper() and name != "MIB")
    return {prefix + name: getattr(module, name) for name in names}


def test_the_table_has_every_limit_with_its_value():
    page = (ROOT / "doc" / "reliability.md").read_text("utf-8")
    rows = re.findall(r"^\| `([\w.]+)` \| ([\d,]+) ?(\w*) \|", page, re.MULTILINE)
    stated = {name: int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    configured = {key: value for key, value in Config() if re.search("^max_|_timeout|_days", key)}
    assert stated == constants(limits) | constants(workspace_limits, "workspace.") | configured


@pytest.mark.parametrize("page", ["reliability.md", "security.md"])
def test_every_test_that_a_page_names_exists(page):
    patterns = ("tests/**/*.py", "adapters/*/tests/*.py", "src/cliworker/testing/conformance/*.py")
    source = "".join(file.read_text("utf-8") for each in patterns for file in ROOT.glob(each))
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "doc" / page).read_text("utf-8")))
    assert named
    assert named - set(re.findall(r"def (test_\w+)", source)) == set()
