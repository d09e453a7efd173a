"""`perceptron-kit grade` against stock `nbgrader autograde`, on one generated class.

Both run as commands, from an empty gradebook. Stock nbgrader uses one core and grades a sample of
the class; its start-up is timed apart, so that it counts once a class, as ours does. Much of
its time goes on cells that only draw, so it is also timed without them.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat
import psutil

from grader.bundle import ASSIGNMENT, COURSEKIT, PACKAGE
from grader.course import CONFIG_FILE, Course
from grader.grading.pool import available_cores
from grader.release import create_course
from grader.sample_class import write_class

PROGRAMS = Path(sys.executable).parent
STOCK_CONFIG = f'c = get_config()\nc.CourseDirectory.course_id = "{ASSIGNMENT}"\n'


@dataclass(frozen=True)
class Cost:
    """What a command took."""

    seconds: float
    peak_mb: float


def compile_environment() -> None:
    """Without bytecode on disk, each of stock's kernels would compile sympy again."""
    library = PACKAGE.parent / "perceptron_lib"
    for folder in (sysconfig.get_path("purelib"), PACKAGE, COURSEKIT, library):
        compileall.compile_dir(folder, quiet=2)


def run(course: Course, command: str, one_core: bool = False, memory: bool = False) -> Cost:
    """Run `command` in the course. Watching its memory takes some time of its own."""
    program, *arguments = command.split()
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    start, peak = time.perf_counter(), 0.0
    with (course.root / "log.txt").open("w") as log:
        process = subprocess.Popen(
            [*pinned, str(PROGRAMS / program), *arguments],
            cwd=course.root,
            env=os.environ | {"PATH": path},
            stdout=log,
            stderr=log,
        )
        while memory and process.poll() is None:
            peak = max(peak, tree_mb(process.pid))
            time.sleep(0.5)
        if process.wait():
            sys.exit(f"`{command}` failed:\n{Path(log.name).read_text()[-2000:]}")
    return Cost(time.perf_counter() - start, peak)


def tree_mb(pid: int) -> float:
    """The memory of a process and all its descendants, counting shared pages once (PSS)."""
    total = 0
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            try:
                total += process.memory_full_info().pss
            except psutil.Error:
                with suppress(psutil.Error):  # a confined process may hide its map: count it whole
                    total += process.memory_info().rss
    return total / 2**20


def copy(course: Course, name: str) -> Course:
    """A copy of the course beside it."""
    return Course(shutil.copytree(course.root, course.root.with_name(name)))


def scores(course: Course) -> dict[str, dict[str, float | None]]:
    """Each student's automatic scores."""
    with course.gradebook() as gradebook:
        return {
            work.student_id: {g.name: g.auto_score for nb in work.notebooks for g in nb.grades}
            for work in gradebook.assignment_submissions(ASSIGNMENT)
        }


def with_outputs(course: Course, folder: Path) -> Path:
    """The released notebooks with the outputs of one real run, as students hand them in."""
    folder.mkdir()
    for path in course.folder("source", ASSIGNMENT).glob("*.ipynb"):
        solved = nbclient.execute(nbformat.read(path, 4), cwd=str(folder))
        outputs = {cell.id: cell.outputs for cell in solved.cells if cell.cell_type == "code"}
        released = nbformat.read(course.folder("release", ASSIGNMENT) / path.name, 4)
        for cell in (cell for cell in released.cells if cell.id in outputs):
            cell.outputs = outputs[cell.id]
        nbformat.write(released, folder / path.name)
    return folder


def stock_sample(course: Course, size: int, name: str) -> Course:
    """A copy with nbgrader's default settings, and students from evenly across the class."""
    stock = copy(course, name)
    (stock.root / CONFIG_FILE).write_text(STOCK_CONFIG)
    folders = sorted((stock.root / "submitted").iterdir())
    for folder in set(folders) - set(folders[:: max(len(folders) // size, 1)][:size]):
        shutil.rmtree(folder)
    return Course(stock.root)


def skip_illustrations(course: Course) -> Course:
    """Tag the cells that our engine leaves out, so that stock's kernel leaves them out too."""
    for path in course.root.glob("submitted/*/*/*.ipynb"):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if "illustration" in cell.metadata.get("tags", []):
                cell.metadata.tags.append("skip-execution")
        nbformat.write(notebook, path)
    return course


def stock_seconds(stock: Course, size: int) -> float:
    """How long stock nbgrader would take on `size` students, from the sample in `stock`."""
    total = run(stock, f"nbgrader autograde {ASSIGNMENT}").seconds
    start_up = run(stock, f"nbgrader autograde {ASSIGNMENT}").seconds  # it skips everyone
    return start_up + (total - start_up) / len(scores(stock)) * size


def compare(course: Course, size: int, sample: int) -> None:
    """Time both graders, and require the same scores of them."""
    stock = stock_sample(course, sample, "stock")
    lean = skip_illustrations(stock_sample(course, sample, "lean"))
    wide, narrow = copy(course, "wide"), copy(course, "narrow")
    theirs, theirs_lean = stock_seconds(stock, size), stock_seconds(lean, size)
    print(f"stock nbgrader, {size} submissions (from {len(scores(stock))}): {theirs:.0f} s")
    print(f"stock nbgrader, skipping illustrations as we do: {theirs_lean:.0f} s")
    for label, ours in ((f"{available_cores()} cores", wide), ("1 core", narrow)):
        seconds = run(ours, "perceptron-kit grade", one_core=ours is narrow).seconds
        ratios = f"{theirs / seconds:.1f} and {theirs_lean / seconds:.1f} times as fast"
        print(f"perceptron-kit, {label}: {seconds:.1f} s, {ratios}")
    print(f"nothing changed: {run(narrow, 'perceptron-kit grade').seconds:.2f} s")
    assert len(scores(wide)) == size and scores(wide) == scores(narrow), "two runs disagree"
    for peer in (stock, lean):
        assert scores(peer).items() <= scores(wide).items(), "our scores differ from stock's"


def main() -> None:
    """Run the comparison, or with `--scale` the growth in time and memory."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=5, help="how many stock nbgrader grades")
    parser.add_argument("--scale", action="store_true", help="also grade ten times as many")
    options = parser.parse_args()
    compile_environment()
    with TemporaryDirectory() as folder:
        empty = create_course(Path(folder, "empty"))
        start = with_outputs(empty, Path(folder, "run"))
        for size in (options.students, 10 * options.students)[: 1 + options.scale]:
            course = copy(empty, f"class_of_{size}")
            write_class(course, size, start=start)
            if size == options.students:
                compare(course, size, options.sample)
            if options.scale:
                cost = run(course, "perceptron-kit grade", memory=True)
                print(f"{size} submissions: {cost.seconds:.1f} s, peak {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
