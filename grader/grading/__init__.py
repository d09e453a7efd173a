"""From the files under `submitted/` to rows in the gradebook and notebooks under `autograded/`.

`submission.grade_submission` grades one submission from plain data; `grade_class` does a course.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.grading.batch import grade_class, outdated

__all__ = ["grade_class", "outdated"]


def __getattr__(name: str) -> Any:
    """Import on first use: worker processes need this package, but not nbgrader."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("grader.grading.batch"), name)
