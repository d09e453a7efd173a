"""An nbgrader late-submission plugin: grace time, then a percentage a day."""

from datetime import UTC, datetime
from math import ceil
from zoneinfo import ZoneInfo

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float, TraitError, Unicode, validate

DAY = 24 * 60 * 60


class LatePolicy(LateSubmissionPlugin):
    """What lateness costs, and the time zone in which the course reads and shows times."""

    percent_per_day = Float(
        0, min=0, max=100, help="Percentage of the points earned that each day begun costs."
    ).tag(config=True)
    grace_minutes = Float(0, min=0, help="Minutes before the first day begins.").tag(config=True)
    timezone = Unicode(help='Such as "America/New_York". Empty: this machine\'s.').tag(config=True)

    @validate("timezone")
    def _known_zone(self, proposal: dict[str, str]) -> str:
        name = proposal["value"]
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            message = f'LatePolicy.timezone {name!r} is unknown: write it like "Europe/Berlin".'
            raise TraitError(message) from None

    @property
    def penalises(self) -> bool:
        """Whether late work can lose points."""
        return self.percent_per_day > 0 or self.penalty_method == "zero"

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        """The points that a notebook with this score loses."""
        days = ceil((total_seconds_late - 60 * self.grace_minutes) / DAY)
        if days <= 0 or not self.penalises:
            return None
        percent = 100 if self.penalty_method == "zero" else min(100, days * self.percent_per_day)
        return score * percent / 100

    def describe(self) -> str:
        """The policy in a sentence."""
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        if self.penalty_method == "zero":
            return f"Late work scores zero{grace}."
        if self.penalises:
            return f"Each day begun costs {self.percent_per_day:g}% of the points earned{grace}."
        return "Late work loses nothing (c.LatePolicy.percent_per_day is 0)."

    def to_utc(self, time: datetime) -> datetime:
        """A time on the course's clocks (or with an offset of its own), as nbgrader stores it."""
        if self.timezone and time.tzinfo is None:
            time = time.replace(tzinfo=ZoneInfo(self.timezone))
        return time.astimezone(UTC).replace(tzinfo=None)

    def show(self, stored: datetime) -> str:
        """A stored time as the course's clocks show it."""
        zone = ZoneInfo(self.timezone) if self.timezone else None
        return f"{stored.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
