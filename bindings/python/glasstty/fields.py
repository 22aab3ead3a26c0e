"""The types of the keyword arguments. Rows and columns count from 1, and times are in seconds."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

StrPath = str | os.PathLike[str]
Modifier = Literal["ctrl", "alt", "shift"]


class Place(TypedDict):
    row: int
    column: int


class Region(Place):
    """A rectangle of the screen, from its top left corner."""

    rows: int
    columns: int


class Launch(TypedDict, total=False):
    """How a program is started."""

    rows: int
    cols: int
    cwd: StrPath
    env: Mapping[str, StrPath]
    """Variables to add to the inherited ones."""
    timeout: float
    """How long a positive assertion waits, unless it says: 5 seconds by default."""
    out: StrPath
    """A new folder for the evidence, with `report.html`."""
    snapshots: StrPath
    """The folder where the path of a snapshot starts."""
    update_snapshots: bool


class Step(TypedDict, total=False):
    timeout: float
    """From 0.05 to 30. With 0, a positive assertion looks just once."""
    check: bool
    """If false, the step only asks, and returns an answer that may be false instead of raising."""


class Settling(Step, total=False):
    settle: float


class Pattern(Step, total=False):
    regex: bool


class Query(Pattern, total=False):
    region: Region
    history: bool


class SettlingQuery(Query, Settling, total=False):
    pass


class Style(Query, total=False):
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


class Snapshot(Step, total=False):
    styles: bool
    mask: Sequence[str]
    region: Region


class Mouse(Step, total=False):
    modifiers: Sequence[Modifier]


class Aim(Mouse, Pattern, total=False):
    row: int
    column: int
    region: Region


class Click(Aim, total=False):
    button: Literal["left", "middle", "right"]


class Ending(Step, total=False):
    exit_code: int
    signal: str


class Thresholds(Step, total=False):
    require_no_flicker: bool
    max_blink_cells: int
    max_full_screen_clears: int
    max_scrollback_clears: int
    max_partial_screen_erases: int
    max_home_erases: int
    max_line_erases: int
    max_unsynced_erases: int
    max_cursor_style_changes: int
    max_visible_cursor_moves: int
    max_dec2026_unbalanced: int
    max_duplicate_events: int
    require_sync: bool
    require_event_markers: bool
