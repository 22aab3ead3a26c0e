"""One process of `glasstty drive`, which takes a line of JSON for each step and answers with another."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from .answer import Answer
from .fields import Launch, StrPath

# The most characters that a step's string may have.
MAX_CHARS = 4096


class Error(AssertionError):
    """The program could not be started or has ended badly, or a step has failed."""


class StepError(Error):
    """A step has failed. The message ends with the screen."""

    def __init__(self, message: str, answer: Answer) -> None:
        super().__init__(message)
        self.answer = answer


def find_command() -> str:
    """Finds the command of this wheel, which is in `PATH` only if its environment has been activated."""
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("glasstty") or []:
            if file.name in ("glasstty", "glasstty.exe") and os.path.isfile(file.locate()):
                return str(file.locate())
    if found := shutil.which("glasstty"):
        return found
    raise Error("the glasstty command is neither in this package's wheel nor in PATH; install the package with pip")


class Session:
    """Starts the program, which runs until `close`."""

    def __init__(self, command: Sequence[StrPath], options: Launch, update_flag: str) -> None:
        if unknown := options.keys() - Launch.__optional_keys__:
            raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
        self.out = Path(options["out"]).absolute() if "out" in options else None
        self._update_flag = update_flag
        self._has_failed = False
        flags = {"rows": options.get("rows"), "cols": options.get("cols"), "out": self.out}
        arguments = [f"--{name}={value}" for name, value in flags.items() if value is not None]
        arguments += [f"--env={name}={os.fspath(value)}" for name, value in options.get("env", {}).items()]
        if options.get("update_snapshots"):
            arguments.append("--update-snapshots")
        self._drive = subprocess.Popen(
            [find_command(), "drive", *arguments, "--", *command],
            cwd=options.get("cwd"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def ask(self, step: Mapping[str, object]) -> Answer:
        __tracebackhide__ = True
        stdin, stdout = self._drive.stdin, self._drive.stdout
        if stdin is None or stdout is None or stdin.closed:
            raise Error("the program has been closed")
        # If the command has gone, its last words say why.
        with contextlib.suppress(BrokenPipeError):
            stdin.write(json.dumps(step).encode() + b"\n")
            stdin.flush()
        if not (line := stdout.readline()):
            self.close()
            raise Error("glasstty drive has ended without an answer")
        fields = json.loads(line)
        answer = Answer.from_json(fields)
        if not answer.passed and fields.get("check", True):
            self._has_failed = True
            reason = fields["reason"].replace("; --update-snapshots writes it", f"; {self._update_flag} writes it")
            raise StepError(f"{step['action']} failed: {reason}\n{answer.screen}", answer)
        return answer

    def close(self, failure: str | None = None) -> None:
        __tracebackhide__ = True
        if self._drive.returncode is not None:
            return
        last_step = b""
        if failure and not self._has_failed:
            self._has_failed = True
            reason = failure.encode(errors="replace").decode().replace("\0", " ")[:MAX_CHARS]
            last_step = json.dumps({"action": "fail", "reason": reason}).encode() + b"\n"
        _, stderr = self._drive.communicate(last_step)
        complaint = stderr.decode(errors="replace").strip().removeprefix("glasstty: ")
        code = self._drive.returncode
        # Code 1 without a complaint stands for a step that has failed, and that has been raised.
        if code != 0 and (complaint or code != 1 or not self._has_failed):
            raise Error(complaint or f"glasstty drive has ended with code {code}")
