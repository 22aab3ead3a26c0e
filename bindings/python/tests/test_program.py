import json
import re
import subprocess

import pytest

from glasstty import Error, Program, StepError
from glasstty.fields import Thresholds
from glasstty.program import camel_case
from glasstty.session import find_command

ECHO = r"stty raw -echo; printf '\033]2;app\007\033]52;c;aGk=\007\033[?1003;1004;1006h\033[1mOK\033[m\r\n'; exec cat -v"


def test_every_step(tmp_path):
    options = {"rows": 10, "cols": 200, "out": tmp_path / "out", "snapshots": tmp_path, "timeout": 30}
    (tmp_path / "a.snap").write_text("OK\n")
    with Program("sh", "-c", ECHO, **options) as app:
        app.wait_for_text("^O.$", regex=True, settle=0.05)
        app.assert_style("OK", bold=True)
        app.assert_title("app")
        app.assert_clipboard("hi")
        app.assert_cursor(2, 1)
        app.assert_mode(1003, True)
        app.assert_snapshot("a.snap")
        app.reset_metrics()
        app.send_text("t")
        app.send_keys("up", "q")
        app.send_bytes(b"\x01")
        app.paste("p")
        app.click("OK", button="right", modifiers=["ctrl"])
        app.hover(row=3, column=4)
        app.scroll("down", row=1, column=2)
        app.drag({"row": 1, "column": 1}, {"row": 2, "column": 2})
        app.focus(True)
        mouse = "^[[<18;1;1M^[[<18;1;1m^[[<35;4;3M^[[<65;2;1M^[[<0;1;1M^[[<32;2;2M^[[<0;2;2m"
        app.assert_text(f"t^[[Aq^Ap{mouse}^[[I")
        app.assert_not_text("absent", history=True)
        app.wait_for_no_text("absent")
        app.wait(0.01)
        app.wait_for_stable(settle=0.05)
        app.assert_metrics(max_dec2026_unbalanced=0, max_full_screen_clears=0, timeout=5)
        assert app.get_metrics()["blinkCells"] == 0
        assert (app.get_cell(1, 2)["text"], app.get_cell(1, 2)["bold"]) == ("K", True)
        assert app.resize(rows=6, cols=150, timeout=0.2).screen.json["cols"] == 150
        assert app.get_screen().lines[0] == "OK"
        app.assert_process_running()
        app.signal("TERM")
        assert app.assert_process_exited(signal="TERM").exit["signal"] == "SIGTERM"
        assert "mode 1003" in app.assert_terminal_restored(check=False).reason
    assert json.loads((tmp_path / "out/result.json").read_text())["status"] == "PASSED"


def test_the_methods_and_the_thresholds_are_those_of_the_command():
    steps = '{"action": "?"}\n{"action": "assertMetrics", "thresholds": {"?": 0}}\n'
    drive = subprocess.run([find_command(), "drive", "--", "true"], input=steps, capture_output=True, text=True)
    actions, thresholds = (set(names.split(", ")) for names in re.findall(r'expected one of ([^"]*)', drive.stdout))
    assert actions - set(map(camel_case, dir(Program))) == {"fail"}
    assert set(map(camel_case, Thresholds.__optional_keys__)) - thresholds == {"timeout", "check"}
    assert thresholds <= set(map(camel_case, Thresholds.__optional_keys__))


def test_a_positive_assertion_waits_and_a_failure_shows_the_screen():
    with Program("sh", "-c", "echo $CI first; sleep 0.5; echo later; exec sleep 600", env={"CI": "set"}) as app:
        app.assert_text("later")
        assert not app.assert_text("absent", timeout=0, check=False)
        with pytest.raises(StepError, match=r'show "absent"; timed out after .*\n  1 │set first\n  2 │later$'):
            app.assert_text("absent", timeout=0.1)
        with pytest.raises(StepError, match="did you mean `regex`"):
            app.assert_text("absent", regexp=True, check=False)
    with pytest.raises(Error, match="has been closed"):
        app.assert_text("later")


def test_a_failure_for_flicker_has_the_findings():
    with Program("sh", "-c", r"printf hello; sleep 0.05; printf '\r\033[Khello\ndone'") as app:
        app.wait_for_text("done")
        with pytest.raises(StepError, match=r"blink\[erase-line\]: ") as failure:
            app.assert_metrics(require_no_flicker=True)
        assert failure.value.answer.findings[0]["cause"] == "erase-line"


def test_a_bad_ending_and_a_missing_program_are_raised():
    app = Program("sh", "-c", "echo last words; exit 3")
    app.assert_terminal_restored()
    with pytest.raises(Error, match=r"(?s)ended badly \(exit code 3\).*│last words"):
        app.close()
    with pytest.raises(Error, match="cannot run `no-such-program`"):
        Program("no-such-program").assert_text("x")
    with pytest.raises(TypeError, match="unknown options: columns"):
        Program("true", columns=3)
