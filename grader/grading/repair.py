"""The instructor's notebook with a student's answers and added cells in it, and nothing else."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode, from_dict

from grader.grading import answers, ordering, salvage
from grader.grading.assignment import Master, Part, squeeze
from grader.grading.cells import Cell
from grader.grading.matching import in_order, match


@dataclass
class Repair:
    """A repaired notebook, and what the repair found."""

    master: Master
    cells: list[Cell]
    is_recognised: bool = False  # the file had a cell of the instructor's
    notes: dict[str, list[str]] = field(default_factory=dict)  # what was done -> to which cells
    blank: set[Part] = field(default_factory=set)  # answers that were given nowhere
    missing: set[Part] = field(default_factory=set)  # cells that the file did not have
    salvaged: list[Cell] = field(default_factory=list)  # what was typed into locked cells
    redefined: set[Part] = field(default_factory=set)  # tests that see a later definition

    def note(self, what: str, part: Part | None = None) -> None:
        """Record a repair. Unnamed cells of the instructor's are not worth a word."""
        if part is None or part.grade_id:
            self.notes.setdefault(what, []).extend([part.grade_id] if part else [])

    def reasons(self) -> list[str]:
        """One line for each kind of repair."""
        return [
            f"{what} ({', '.join(dict.fromkeys(where))})" if where else what
            for what, where in self.notes.items()
        ]

    def find(self, part: Part) -> Cell:
        """The one cell that is `part`."""
        return next(cell for cell in self.cells if cell.part is part)

    def notebook(self) -> NotebookNode:
        """The notebook to run."""
        cells = [_node(cell, f"cell-{number}") for number, cell in enumerate(self.cells)]
        metadata = deepcopy(self.master.metadata)
        return NotebookNode(cells=cells, metadata=metadata, nbformat=4, nbformat_minor=5)


def repair(submitted: list[Cell], master: Master) -> Repair:
    """Repair a copy of the `submitted` cells. With none, the result is the blank notebook."""
    work = Repair(master, [replace(cell) for cell in submitted])
    match(work.cells, master)
    work.is_recognised = any(cell.part for cell in work.cells)
    has_lost_ids = bool(master.asked) and not any(cell.grade_id for cell in submitted)
    if has_lost_ids:
        work.note("its cells had lost their metadata, and were recognised by their text")
    _rejoin(work)
    _choose_answers(work)
    _undo_edits(work)
    work.missing = set(master.parts) - {cell.part for cell in work.cells}
    _restore(work)
    for part in master.asked:
        if not (cell := work.find(part)).is_blank:
            continue
        if not answers.adopt(work.cells, cell, master, part in work.missing):
            work.blank.add(part)
        elif not has_lost_ids:
            work.note("an answer was taken from another cell", part)
    _put_in_order(work)
    return work


def _rejoin(work: Repair) -> None:
    count = len(work.cells)
    work.cells = answers.rejoin(work.cells)
    if len(work.cells) < count:
        work.note("a cell that was split in the middle of a statement was joined again")


def _choose_answers(work: Repair) -> None:
    for part in work.master.asked:
        copies = [cell for cell in work.cells if cell.part is part]
        if len(copies) > 1:
            work.note("an answer cell was copied or split; the last definition counts", part)
        if any(cell.kind != part.cell.cell_type for cell in copies):
            work.note("an answer cell had changed its type", part)
        answers.choose_copy(work.cells, part, work.master)


def _undo_edits(work: Repair) -> None:
    """Put back the instructor's cells, with what the student typed in them as cells beside."""
    locked = [(cell, cell.part) for cell in work.cells if cell.part and cell.part.is_locked]
    edited = [cell for cell, part in locked if part.is_code and squeeze(cell.source) != part.key]
    code = salvage.added_code(edited, work.cells, work.master)
    cells: list[Cell] = []
    for cell in work.cells:
        part = cell.part
        if part is None or part.is_answer:
            cells.append(cell)
        elif not part.is_code:
            text = salvage.added_text(cell, part)
            cells.append(Cell.of(part) if part.is_locked or text else cell)
            cells += [Cell("markdown", text, cell.attachments)] if text else []
        elif not part.is_locked:
            cells.append(replace(cell, kind="code"))
        elif cell not in code:
            cells.append(Cell.of(part))
        else:
            work.note("a locked cell differed from the release, and was put back", part)
            own = [Cell("code", code[cell])] if code[cell] else []
            work.salvaged += own
            cells += [*own, Cell.of(part)] if part.is_test else [Cell.of(part), *own]
    work.cells = cells


def _restore(work: Repair) -> None:
    """Have each of the instructor's cells once and in order."""
    fixed = {cell.part: cell for cell in in_order(work.cells)}
    for cell in list(work.cells):
        if not (part := cell.part) or part.is_answer or fixed.get(part) is cell:
            continue
        if part.is_locked or (not part.is_code and squeeze(cell.source) == part.key):
            work.note("a locked cell was moved or copied, and was put back", part)
            work.cells.remove(cell)
        else:
            cell.part = None
    present = {cell.part for cell in work.cells}
    bound = frozenset().union(*(cell.names.binds for cell in work.cells))
    position = 0
    for part in work.master.parts:
        if part in fixed:
            position = work.cells.index(fixed[part]) + 1
        elif part not in present and _is_needed(part, bound):
            while part.is_test and position < len(work.cells) and not work.cells[position].part:
                position += 1  # added cells below an answer may be the rest of it
            work.cells.insert(position, Cell.of(part))
            position += 1
            if part in work.missing and part.is_locked:
                work.note("a missing cell was put back", part)


def _is_needed(part: Part, bound: frozenset[str]) -> bool:
    """Code that students may edit comes back only if nothing of theirs has taken its place."""
    return part.is_locked or part.is_answer or not part.is_code or not part.binds <= bound


def _put_in_order(work: Repair) -> None:
    if ordering.supply_names(work.cells):
        work.note("a cell was moved above the one that needs it")
    for part in work.master.tested:
        test = work.find(part)
        unexpected = work.salvaged + work.cells[work.cells.index(test) :]
        if ordering.redefinitions(unexpected, test, work.master):
            work.redefined.add(part)
        if ordering.delay_test(work.cells, test, work.master):
            work.note("a test was moved below the last definition of what it tests", part)


def _node(cell: Cell, cell_id: str) -> NotebookNode:
    given = cell.part.cell if cell.part else {}
    node = {"id": cell_id, "cell_type": cell.kind, "source": cell.source}
    extras: dict = {"metadata": given.get("metadata", {})}
    if cell.kind == "code":
        extras |= {"outputs": [], "execution_count": None}
    elif attachments := cell.attachments | given.get("attachments", {}):
        extras |= {"attachments": attachments}
    return from_dict(node | extras)
