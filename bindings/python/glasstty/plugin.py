"""The pytest plugin, which provides the fixture `terminal`."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from .fields import Launch, StrPath
from .program import Launcher, Program
from .session import Error

if TYPE_CHECKING:
    from typing_extensions import Unpack

UPDATE_FLAG = "--glasstty-update-snapshots"


class FixtureProgram(Program):
    _update_flag = UPDATE_FLAG


class Programs:
    """The programs of one test."""

    def __init__(self, test: pytest.Item, evidence: Path) -> None:
        self.test = test
        self.evidence = evidence
        self.started: list[Program] = []
        self.folders: list[Path] = []
        # The first programs belong to other fixtures, which may still use them after the test.
        self.started_in_setup = 0
        self.failure: str | None = None

    def __call__(self, program: StrPath, /, *arguments: StrPath, **options: Unpack[Launch]) -> Program:
        if "out" not in options:
            self.evidence.mkdir(parents=True, exist_ok=True)
            name = re.sub(r"\W+", "-", self.test.name, flags=re.ASCII)[:80]
            self.folders.append(Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.evidence)))
            options["out"] = self.folders[-1]
        options.setdefault("snapshots", self.test.path.parent)
        options.setdefault("update_snapshots", self.test.config.getoption(UPDATE_FLAG))
        self.started.append(FixtureProgram(program, *arguments, **options))
        return self.started[-1]

    def close(self, first: int) -> None:
        """Closes every program from this one on, even after one has ended badly."""
        __tracebackhide__ = True
        faults = []
        for program in self.started[first:]:
            try:
                program.close(self.failure)
            except Error as fault:
                faults.append(str(fault))
        if faults:
            raise Error("\n".join(faults))


PROGRAMS = pytest.StashKey[Programs]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("glasstty")
    group.addoption(UPDATE_FLAG, action="store_true", help="write each snapshot that is missing or differs")
    group.addoption(
        "--glasstty-out",
        metavar="DIR",
        help="keep the evidence of failed tests there, and not in pytest's temporary folder",
    )


@pytest.fixture
def terminal(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Launcher]:
    """Starts terminal programs, as in `terminal("vim", "notes.txt", rows=24, cols=80)`.

    They are ended with the test, which fails if one has crashed. The evidence of a failure is kept.
    """
    __tracebackhide__ = True
    out = request.config.getoption("--glasstty-out")
    evidence = request.config.invocation_params.dir / out if out else tmp_path_factory.getbasetemp() / "glasstty"
    programs = request.node.stash[PROGRAMS] = Programs(request.node, evidence)
    yield programs
    programs.close(0)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, None, None]:
    """Ends a test's programs before its verdict, so that a crash fails the test and not just its teardown."""
    __tracebackhide__ = True
    if programs := item.stash.get(PROGRAMS, None):
        conclude(programs, call)
    yield


def conclude(programs: Programs, call: pytest.CallInfo[None]) -> None:
    __tracebackhide__ = True
    note_failure(programs, call)
    if call.when == "setup":
        programs.started_in_setup = len(programs.started)
    elif call.when == "call":
        try:
            programs.close(programs.started_in_setup)
        except Error as fault:
            if programs.failure:
                programs.test.add_report_section(call.when, "glasstty", str(fault))
            else:
                call.excinfo = pytest.ExceptionInfo.from_current()
                note_failure(programs, call)

    if programs.failure and call.excinfo:
        reports = [f"Report: {program.report}" for program in programs.started]
        programs.test.add_report_section(call.when, "glasstty", "\n".join(reports))
    elif not programs.failure and call.when == "teardown":
        for folder in programs.folders:
            shutil.rmtree(folder)


def note_failure(programs: Programs, call: pytest.CallInfo[None]) -> None:
    if call.excinfo and not programs.failure and not call.excinfo.errisinstance(pytest.skip.Exception):
        programs.failure = call.excinfo.exconly()
