"""What a user with a type checker writes. It is only checked, and each `ignore` must be needed."""

from glasstty import Launcher


def test_types(terminal: Launcher) -> None:
    app = terminal("vim", rows=10, env={"HOME": "/"})
    app.assert_style("item", inverse=True, history=True, timeout=1)
    app.click("OK", modifiers=["ctrl"], region={"row": 1, "column": 1, "rows": 2, "columns": 9})
    assert app.get_cell(1, 1)["bold"]
    app.assert_style("item", invers=True)  # type: ignore[call-arg]
    app.click("OK", modifiers=["super"])  # type: ignore[list-item]
