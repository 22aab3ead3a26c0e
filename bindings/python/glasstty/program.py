"""A program under test, with a method for each step."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from . import fields
from .answer import Answer, Cell, Screen
from .fields import Place, StrPath
from .session import Error, Session

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

DEFAULT_TIMEOUT = 5.0


class Launcher(Protocol):
    """The type of the pytest fixture `terminal`."""

    def __call__(self, program: StrPath, /, *arguments: StrPath, **options: Unpack[fields.Launch]) -> Program: ...


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


class Program:
    """A terminal program in a PTY. Close it, or use it in a `with` statement, to have its ending judged.

    A step that fails raises `StepError`. Rows and columns count from 1, and times are in seconds.
    """

    _update_flag = "update_snapshots=True"

    def __init__(self, program: StrPath, /, *arguments: StrPath, **options: Unpack[fields.Launch]) -> None:
        self._timeout = options.get("timeout", DEFAULT_TIMEOUT)
        self._snapshots = Path(options.get("snapshots", ".")).absolute()
        self._session = Session([program, *arguments], options, self._update_flag)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(None if error is None else repr(error))

    @property
    def report(self) -> Path | None:
        """Where `report.html` is once the program has been closed, if it was given `out`."""
        return self._session.out and self._session.out / "report.html"

    def close(self, failure: str | None = None) -> None:
        """Ends the program, and raises `Error` if it has crashed or ended badly.

        `failure` tells the report why the test has failed, if no step has.
        """
        self._session.close(failure)

    def get_screen(self) -> Screen:
        """Reads the output that is waiting, and gives the screen."""
        return self._step("getScreen", {}).screen

    def wait_for_text(self, text: str, **options: Unpack[fields.SettlingQuery]) -> Answer:
        """Waits up to 15 seconds until the screen shows it."""
        return self._step("waitForText", options, text=text)

    def wait_for_no_text(self, text: str, **options: Unpack[fields.Query]) -> Answer:
        """Waits until it has gone. What has yet to appear is absent too, so wait for it first."""
        return self._step("waitForNoText", options, text=text)

    def wait_for_stable(self, **options: Unpack[fields.Settling]) -> Answer:
        """Waits until the screen has not changed for `settle` seconds."""
        return self._step("waitForStable", options)

    def wait(self, seconds: float, **options: Unpack[fields.Step]) -> Answer:
        """Lets the program run, as for measuring an animation."""
        return self._step("wait", options, ms=round(seconds * 1000))

    def send_text(self, text: str, **options: Unpack[fields.Step]) -> Answer:
        """Types text, which must hold no control character."""
        return self._step("sendText", options, text=text)

    def send_keys(self, *keys: str, **options: Unpack[fields.Step]) -> Answer:
        """Presses keys such as `enter`, `q` and `ctrl+c`, one after the other."""
        return self._step("sendKeys", options, keys=keys)

    def send_bytes(self, data: bytes, **options: Unpack[fields.Step]) -> Answer:
        """Sends bytes as they are."""
        return self._step("sendBytes", options, hex=data.hex())

    def paste(self, text: str, **options: Unpack[fields.Step]) -> Answer:
        """Pastes text, bracketed if the program has asked for that."""
        return self._step("paste", options, text=text)

    def click(self, text: str | None = None, **options: Unpack[fields.Click]) -> Answer:
        """Clicks on a text, once the screen shows it in just one place, or at `row` and `column`."""
        return self._aim("click", text, options)

    def hover(self, text: str | None = None, **options: Unpack[fields.Aim]) -> Answer:
        """Moves the mouse with no button down, to a text or to `row` and `column`."""
        return self._aim("hover", text, options)

    def scroll(
        self,
        direction: Literal["up", "down"],
        *,
        row: int,
        column: int,
        count: int = 1,
        **options: Unpack[fields.Mouse],
    ) -> Answer:
        """Turns the wheel."""
        return self._step("scroll", options, direction=direction, row=row, column=column, count=count)

    def drag(self, start: Place, end: Place, **options: Unpack[fields.Mouse]) -> Answer:
        """Presses the left button, moves, and releases it."""
        return self._step("drag", options, **{"from": start, "to": end})

    def focus(self, focused: bool, **options: Unpack[fields.Step]) -> Answer:
        """Gives the terminal the focus, or takes it away."""
        return self._step("focus", options, focused=focused)

    def signal(self, name: str, **options: Unpack[fields.Step]) -> Answer:
        """Sends a signal such as `SIGTERM`."""
        return self._step("signal", options, name=name)

    def resize(self, *, rows: int, cols: int, **options: Unpack[fields.Settling]) -> Answer:
        """Resizes the terminal, and waits for the program to redraw."""
        return self._step("resize", options, rows=rows, cols=cols)

    def assert_text(self, text: str, **options: Unpack[fields.Query]) -> Answer:
        """Waits until the screen shows it."""
        return self._expect("assertText", options, text=text)

    def assert_not_text(self, text: str, **options: Unpack[fields.Query]) -> Answer:
        """Fails if the screen shows it now. It never waits."""
        return self._step("assertNotText", options, text=text)

    def assert_style(self, text: str, **options: Unpack[fields.Style]) -> Answer:
        """Waits until some place shows the text in that style."""
        return self._expect("assertStyle", options, text=text)

    def assert_title(self, text: str, **options: Unpack[fields.Pattern]) -> Answer:
        """Waits until the title is that text, or has that pattern in it."""
        return self._expect("assertTitle", options, text=text)

    def assert_clipboard(self, text: str, **options: Unpack[fields.Pattern]) -> Answer:
        """Waits until the last write to the clipboard is that text, or has that pattern in it."""
        return self._expect("assertClipboard", options, text=text)

    def assert_cursor(self, row: int, column: int, **options: Unpack[fields.Step]) -> Answer:
        """Waits until the cursor is there."""
        return self._expect("assertCursor", options, row=row, column=column)

    def assert_mode(self, mode: int, is_set: bool, **options: Unpack[fields.Step]) -> Answer:
        """Waits until a private mode, such as 1049, is set or reset."""
        return self._expect("assertMode", options, mode=mode, set=is_set)

    def assert_snapshot(self, file: StrPath, **options: Unpack[fields.Snapshot]) -> Answer:
        """Waits until the screen equals a snapshot. Under pytest, its path starts at the test's folder."""
        return self._expect("assertSnapshot", options, file=str(self._snapshots / file))

    def assert_metrics(self, **options: Unpack[fields.Thresholds]) -> Answer:
        """Fails unless the output so far keeps to the thresholds, such as `require_no_flicker=True`."""
        own = {name: value for name, value in options.items() if name in fields.Step.__optional_keys__}
        thresholds = {camel_case(name): value for name, value in options.items() if name not in own}
        return self._step("assertMetrics", own, thresholds=thresholds)

    def reset_metrics(self, **options: Unpack[fields.Step]) -> Answer:
        """Lets the metrics count from here."""
        return self._step("resetMetrics", options)

    def assert_process_running(self, **options: Unpack[fields.Step]) -> Answer:
        """Fails if the program has exited."""
        return self._step("assertProcessRunning", options)

    def assert_process_exited(self, **options: Unpack[fields.Ending]) -> Answer:
        """Waits for the exit. Without `exit_code` or `signal`, the program must end well."""
        return self._expect("assertProcessExited", options)

    def assert_terminal_restored(self, **options: Unpack[fields.Step]) -> Answer:
        """Waits for the exit, and fails if the program has left the terminal changed."""
        return self._expect("assertTerminalRestored", options)

    def get_cell(self, row: int, column: int) -> Cell:
        """Gives the text and the style of a cell."""
        return cast(Cell, self._step("getCell", {}, row=row, column=column).value)

    def get_metrics(self) -> dict[str, Any]:
        """Gives `metrics` and `blinkCells`, as `result.json` has them."""
        return dict(self._step("getMetrics", {}).value)

    def capture(self, name: str = "capture", **options: Unpack[fields.Step]) -> Answer:
        """Writes the screen into the evidence."""
        return self._step("capture", options, name=name)

    def _aim(self, action: str, text: str | None, options: Mapping[str, object]) -> Answer:
        return self._step(action, options) if text is None else self._expect(action, options, text=text)

    def _expect(self, action: str, options: Mapping[str, object], /, **given: object) -> Answer:
        return self._step(action, {"timeout": self._timeout, **options}, **given)

    def _step(self, action: str, options: Mapping[str, Any], /, **given: object) -> Answer:
        step = {"action": action, **given}
        for name, value in options.items():
            if name not in ("timeout", "settle"):
                step[camel_case(name)] = value
            elif value:
                step[f"{name}Ms"] = round(value * 1000)
        return self._session.ask(step)


def __tracebackhide__(raised: Any) -> bool:
    """Has pytest end the traceback of a failed step at the test's own line."""
    return raised is not None and isinstance(raised.value, Error)
