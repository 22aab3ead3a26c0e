import json
import os

import pytest


def test_a_crash_fails_the_test_and_only_failures_keep_evidence(pytester):
    pytester.makepyfile("""
        import pytest

        def start(terminal, script):
            app = terminal("sh", "-c", script)
            app.assert_text("go")
            return app

        def test_passes(terminal):
            start(terminal, "echo $$ > pid; echo go; exec sleep 600")

        def test_skips(terminal):
            start(terminal, "echo go; exec sleep 600")
            pytest.skip()

        def test_crash(terminal):
            start(terminal, "trap 'kill -SEGV $$' TERM; echo go; while :; do sleep 0.02; done")

        def test_step(terminal):
            start(terminal, "echo go; exec sleep 600").assert_not_text("go")

        def test_own(terminal):
            assert start(terminal, "echo go; exec sleep 600").get_screen().text == "stop"

        @pytest.fixture
        def app(terminal):
            app = start(terminal, "echo go; read line; exit 3")
            yield app
            app.send_keys("enter")
            app.assert_terminal_restored()

        def test_teardown(app):
            pass
    """)
    result = pytester.runpytest_subprocess("--glasstty-out=kept")
    result.assert_outcomes(passed=2, failed=3, skipped=1, errors=1)
    result.stdout.fnmatch_lines(["*SIGSEGV*", "Report: */kept/test_crash-*/report.html", "*1 │go"])
    result.stdout.no_fnmatch_line("*self._step(*")
    results = pytester.path.glob("kept/*/result.json")
    reasons = {file.parent.name.split("-")[0]: json.loads(file.read_text()).get("reason") for file in results}
    assert sorted(reasons) == ["test_crash", "test_own", "test_step", "test_teardown"]
    assert "assert 'go' == 'stop'" in reasons["test_own"]
    assert "exit code 3" in reasons["test_teardown"]
    with pytest.raises(ProcessLookupError):
        os.kill(int((pytester.path / "pid").read_text()), 0)


def test_snapshots_are_beside_the_test_and_an_option_updates_them(pytester):
    test = """
        def test_snapshot(terminal, tmp_path):
            terminal("sh", "-c", "echo go; exec sleep 600", cwd=tmp_path).assert_snapshot("a.snap")
    """
    pytester.makepyfile(**{"ui/test_it": test})
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*does not exist; --glasstty-update-snapshots writes it"])
    pytester.runpytest_subprocess("--glasstty-update-snapshots").assert_outcomes(passed=1)
    assert (pytester.path / "ui/a.snap").read_text() == "go\n"
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
