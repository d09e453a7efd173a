"""The visible check of a coding exercise, on the worked examples stored beside this file."""

from ast import literal_eval
from functools import cache
from importlib.resources import files

from coursekit.check.calling import Function
from coursekit.check.exercises import EXERCISES
from coursekit.check.findings import examine
from coursekit.check.marking import Case, Key
from coursekit.check.report import Failed, Report, show


@cache
def stored_key(name: str) -> Key:
    """An exercise's examples: one literal a line, either a case or a property's lookalikes."""
    cases: dict[str, list[Case]] = {}
    lookalikes = {}
    for line in files(__package__).joinpath(f"examples/{name}.txt").read_text("utf-8").splitlines():
        kind, tested, content = literal_eval(line)
        if kind == "case":
            cases.setdefault(tested, []).append(Case(*content))
        else:
            lookalikes[tested] = content
    return Key(EXERCISES[name], cases, lookalikes.__getitem__)


def review(name: str, function: Function) -> Report:
    """What the examples show about the student's `function` for the exercise `name`."""
    findings = examine(function, stored_key(name))
    items = findings.items()
    held = sum(item.passed for item in items)
    if findings.waits_for:
        verdict = f"it calls `{findings.waits_for}`, which is not written yet."
    elif not items:
        verdict = "not answered yet."
    elif held == len(items):
        verdict = f"all {held} checks pass. Grading tries the same properties on other inputs."
    else:
        verdict = f"{held} of {len(items)} checks pass."
    return findings.report(verdict, items)


def check_function(name: str, function: Function) -> Failed | None:
    """Show how `function` does on the examples of the exercise `name`."""
    return show(review(name, function))
