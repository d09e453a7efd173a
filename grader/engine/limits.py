"""What one notebook may use."""

from dataclasses import asdict, dataclass

from grader.errors import UserError

MB = 2**20
SHARES = {"call_seconds": 0.5, "notebook_seconds": 10}  # of cell_seconds, unless set


@dataclass(frozen=True)
class Limits:
    """Seconds are CPU time plus time asleep, so waiting for a busy machine is free."""

    cell_seconds: float = 60  # one cell, with all the calls that it makes
    call_seconds: float = 0  # one call from a judge cell; 0 means half of a cell's
    notebook_seconds: float = 0  # 0 means ten cells' worth
    memory_mb: int = 2048  # all of the student's processes together
    processes: int = 128  # threads count too
    scratch_mb: int = 512  # all files written, together
    output_mb: float = 8  # the outputs kept in the notebook
    message_mb: float = 32  # one value on its way to or from the judge

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value == 0 and name in SHARES:
                object.__setattr__(self, name, SHARES[name] * self.cell_seconds)
            elif not isinstance(value, int | float) or not 0 < value < 10**8:
                raise UserError(f"The limit {name} is {value!r}: set it to a positive number.")
