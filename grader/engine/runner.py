"""The engine's front: a notebook goes in, and its outputs and scores come out.

It imports little, so that a template can start before the grader's own slow imports.
"""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from grader.engine.launch import Launch
from grader.engine.limits import Limits
from grader.engine.steps import Outcome, Step, read_steps
from grader.errors import UserError

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from grader.result import Result

# "user" is for root on a host that may lack Landlock, with the private paths closed by their modes.
Confinement = bool | Literal["user"]

WAY_OUT = "or, if you trust every submission, pass --unconfined"


@dataclass(frozen=True)
class Run:
    """One graded notebook."""

    notebook: "NotebookNode"  # with outputs
    scores: dict[str, float]  # of every automatically graded cell, by grade_id
    results: dict[str, "Result"]  # of the judge cells that published one
    problems: list[str]


def require_confinement() -> int:
    """This kernel's Landlock ABI. Raises UserError if student code cannot be confined here."""
    try:
        if sys.platform != "linux":
            raise OSError("it is not Linux")
        import py_landlock
        import pyseccomp  # noqa: F401 (it fails without libseccomp)

        return py_landlock.get_abi_version()
    except Exception as error:
        raise UserError(
            f"This system cannot confine student code ({error}): grade on Linux 5.13 or later "
            f"with Landlock and libseccomp (Ubuntu 22.04 or later, also in a VM), {WAY_OUT}."
        ) from error


class Runner:
    """Runs notebooks one at a time. Student code cannot read `private`, nor the kit's secrets."""

    def __init__(
        self,
        limits: Limits | None = None,
        private: Iterable[str | Path] = (),
        confine: Confinement = True,
    ) -> None:
        self.limits = limits or Limits()
        paths = [str(Path(path).resolve()) for path in private]
        self._launch = Launch(self.limits, paths, _landlock_abi(confine)) if confine else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the template, and remove its files."""
        if self._launch and self._launch.process.returncode is None:
            self._launch.close()

    def run(self, nb: "NotebookNode", files: Mapping[Any, bytes] | None = None) -> Run:
        """Run `nb`, which is not changed, in a folder that holds `files`."""
        from grader.engine.illustrations import needed

        steps = needed(read_steps(nb.cells))
        contents = {str(name): content for name, content in (files or {}).items()}
        kernel, python = _kernel_of(nb, steps)
        if not self._launch:
            from grader.engine.kernel import KernelSession, grade_in_kernel

            outcomes = grade_in_kernel(KernelSession(self.limits, kernel, python, contents), steps)
        elif kernel:
            raise UserError(
                f"The notebooks use the kernel {kernel}, and only the Python that runs the kit "
                f"can be confined: install the kit there if it is a Python, {WAY_OUT}."
            )
        else:
            outcomes = self._launch.grade(steps, contents)
        return _assemble(nb, steps, outcomes)


def _landlock_abi(confine: Confinement) -> int:
    try:
        return require_confinement()
    except UserError:
        if confine == "user":
            return 0
        raise


def _kernel_of(nb: "NotebookNode", steps: list[Step]) -> tuple[str | None, bool]:
    """The notebook's kernel, or None if our own Python serves; and whether it is Python."""
    spec = nb.metadata.get("kernelspec", {})
    name = spec.get("name") or "python3"
    if name == "python3" or any(step.judged for step in steps):
        return None, True
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    try:
        installed = get_kernel_spec(name)
    except NoSuchKernel:
        language = spec.get("language") or nb.metadata.get("language_info", {}).get("name")
        python = (language or "python").lower().startswith("python")
        return None if python else name, python
    python = installed.language.lower().startswith("python")
    ours = Path(installed.argv[0]).parent in (Path(), Path(sys.executable).parent)
    return None if python and ours else name, python


def _assemble(nb: "NotebookNode", steps: list[Step], outcomes: dict[int, Outcome]) -> Run:
    from nbformat import from_dict

    from grader.result import Result, read_result

    notebook = from_dict(nb)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    for count, index in enumerate(sorted(outcomes), 1):
        cell = notebook.cells[index]
        cell.outputs, cell.execution_count = from_dict(outcomes[index].outputs), count
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = count
    results = {step.name: read_result(notebook.cells[step.index]) for step in steps if step.judged}
    for step in steps:
        if review := outcomes[step.index].review:
            results[step.name] = replace(results.get(step.name) or Result(), review=review)
    return Run(
        notebook,
        scores={s.name: outcomes[s.index].score for s in steps if s.points is not None},
        results={name: result for name, result in results.items() if result},
        problems=[problem for index in sorted(outcomes) for problem in outcomes[index].problems],
    )
