"""What a hidden check says besides its score, carried in the metadata of its displayed feedback."""

from dataclasses import asdict, dataclass, field

from IPython.display import display
from nbformat import NotebookNode

KEY = "perceptron_kit"


@dataclass(frozen=True)
class Result:
    """The facts about one answer that the gradebook and the class report need."""

    answered: bool = True
    diagnoses: dict[str, str] = field(default_factory=dict)  # a misconception's id -> its title
    review: str | None = None  # why a person must mark this answer
    typed_id: str | None = None  # the ID that the student typed for the hand trace


def publish(result: Result, html: str, text: str) -> None:
    """Display a check's feedback, with `result` attached."""
    display({"text/html": html, "text/plain": text}, metadata={KEY: asdict(result)}, raw=True)


def read_result(cell: NotebookNode) -> Result | None:
    """The result that a cell published. Trust it only for cells that the judge ran."""
    found = [out.metadata[KEY] for out in cell.outputs if KEY in out.get("metadata", {})]
    return Result(**found[-1]) if found else None
