"""What the gradebook says, as a page for each student and a report for the instructor."""

from grader.reports.feedback import write_feedback

__all__ = ["write_feedback"]
