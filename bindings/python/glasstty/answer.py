"""What a step is answered with."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypedDict


class Exit(TypedDict):
    """How the program has ended: with a code, or by a signal such as `SIGTERM`."""

    code: int | None
    signal: str | None


class Cell(TypedDict):
    """What one cell shows. A colour is `default`, a name, a number from 16 to 255, or `#rrggbb`."""

    text: str
    foreground: str | int
    background: str | int
    bold: bool
    faint: bool
    italic: bool
    underline: bool
    blink: bool
    inverse: bool
    hidden: bool
    strikethrough: bool


@dataclass(frozen=True)
class Screen:
    """The screen as a step has left it."""

    lines: list[str]
    """The rows, without the spaces at their ends and the empty rows at the screen's end."""
    text: str
    cursor: tuple[int, int]
    """The row and the column, counted from 1."""
    title: str
    json: dict[str, Any] = field(repr=False)
    """All that `glasstty screen --json` prints."""

    @classmethod
    def from_json(cls, screen: dict[str, Any]) -> Screen:
        cursor = screen["cursor"]["row"], screen["cursor"]["column"]
        return cls(screen["lines"], screen["text"], cursor, screen["title"], screen)

    def __str__(self) -> str:
        rows = [f"{number:>3} │{line}" for number, line in enumerate(self.lines, 1)]
        return "\n".join(rows) or "(The screen is blank.)"


@dataclass(frozen=True)
class Answer:
    """What a step has come to. It is true if the step has passed."""

    passed: bool
    reason: str | None
    value: Any
    """What `getCell` or `getMetrics` was asked for."""
    findings: list[dict[str, Any]]
    """Why a threshold on flicker has failed, as in `glasstty explain --json`."""
    observations: list[str]
    exit: Exit | None
    screen: Screen

    @classmethod
    def from_json(cls, answer: dict[str, Any]) -> Answer:
        return cls(
            passed=answer["passed"],
            reason=answer.get("reason"),
            value=answer.get("value"),
            findings=answer.get("findings", []),
            observations=answer.get("observations", []),
            exit=answer.get("exit"),
            screen=Screen.from_json(answer["screen"]),
        )

    def __bool__(self) -> bool:
        return self.passed
