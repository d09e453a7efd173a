"""The instructor's side of the course: hidden checks, grading, LMS files, reports, the CLI."""
