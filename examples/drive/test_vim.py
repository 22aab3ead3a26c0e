"""Tests vim through `glasstty drive`, which must be in PATH."""

import json
import subprocess

import pytest


@pytest.fixture
def vim(tmp_path):
    command = ["glasstty", "drive", "--", "vim", "--clean", "-n", "notes.txt"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as drive:

        def step(action, **fields):
            line = json.dumps({"action": action, **fields}) + "\n"
            drive.stdin.write(line.encode())
            drive.stdin.flush()
            answer = json.loads(drive.stdout.readline())
            screen = answer["screen"]
            assert answer["passed"], f"{answer['reason']}\n{screen['text']}"
            return screen

        yield step
        drive.stdin.close()
        assert drive.wait() == 0


def test_what_is_typed_is_saved(vim, tmp_path):
    vim("waitForText", text="notes.txt")
    vim("sendText", text="iHello, café")
    vim("waitForText", text="^Hello, café$", regex=True)
    vim("sendKeys", keys=["escape"])
    vim("waitForNoText", text="-- INSERT --")
    vim("sendText", text=":wq")
    vim("sendKeys", keys=["enter"])
    vim("assertProcessExited", exitCode=0)
    assert (tmp_path / "notes.txt").read_text("utf-8") == "Hello, café\n"
