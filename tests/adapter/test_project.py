from cliworker.adapter.project import project_folders, read_instructions


def test_folders_run_from_the_root_down(tmp_path):
    (tmp_path / ".git").mkdir()
    assert project_folders(tmp_path / "a" / "b") == [tmp_path, tmp_path / "a", tmp_path / "a" / "b"]


def test_a_link_is_followed_only_inside_the_project(tmp_path):
    (root := tmp_path / "project").mkdir()
    for folder, link in (root, "inside"), (tmp_path, "outside"):
        (folder / "notes").write_text("Grüße\r\n", "utf-8-sig", newline="")
        (root / link).symlink_to(folder / "notes")
    assert [read_instructions(root / it, root) for it in ("inside", "outside")] == ["Grüße\n", ""]
