"""UI tests for terminal programs, through `glasstty drive`.

With pytest, use the fixture `terminal`. Without it:

    with Program("vim", "--clean") as vim:
        vim.assert_text("VIM")
"""

from .answer import Answer, Cell, Exit, Screen
from .fields import Place, Region
from .program import Launcher, Program
from .session import Error, StepError

__all__ = ["Answer", "Cell", "Error", "Exit", "Launcher", "Place", "Program", "Region", "Screen", "StepError"]
