"""The instructor's side of the course: hidden checks, grading, LMS files, reports, the CLI."""

import sys

# jsonschema, under nbformat, spends over a second importing this optional checker of IRIs, which
# no notebook's schema uses. Every command and every grading process would pay for it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
