def test_what_is_typed_is_saved(terminal, tmp_path):
    vim = terminal("vim", "--clean", "notes.txt", cwd=tmp_path)
    vim.assert_text("notes.txt")
    vim.send_text("iHello, café")
    vim.assert_style("-- INSERT --", bold=True)
    vim.send_keys("escape", "Z", "Z")
    vim.assert_terminal_restored()
    assert (tmp_path / "notes.txt").read_text("utf-8") == "Hello, café\n"
