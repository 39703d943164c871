import sys

import pytest

from cliworker.atomic import replace_file


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and file modes")
@pytest.mark.parametrize(("keep_mode", "mode"), [(False, 0o600), (True, 0o644)])
def test_a_link_stays_and_the_file_is_private_unless_it_keeps_its_mode(tmp_path, keep_mode, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch()
    real.chmod(0o644)
    link.symlink_to(real)
    replace_file(link, b"new", keep_mode=keep_mode)
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", mode)


def test_a_failure_leaves_no_draft(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises((IsADirectoryError, PermissionError)):
        replace_file(folder, b"new")
    assert list(tmp_path.iterdir()) == [folder]
