"""This course's settings, read by `perceptron-kit` and by every nbgrader command."""

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "perceptron"

# Late work. Set the due date with `perceptron-kit due "2027-03-01 23:59"`.
c.LatePolicy.percent_per_day = 0  # of the points earned, for each day begun
c.LatePolicy.grace_minutes = 0
c.LatePolicy.timezone = ""  # such as "America/New_York"; empty means this machine's

# What one notebook may use. Seconds leave out waiting for a busy machine.
# c.Limits.cell_seconds = 60
# c.Limits.memory_mb = 2048

# The rest connects nbgrader's own commands and the formgrader to the kit. Leave it as it is.
c.Autograde.exporter_class = "grader.plugins.autograde.KitAutograder"
c.AssignLatePenalties.plugin_class = "grader.plugins.late.LatePolicy"
c.ExportApp.plugin_class = "grader.plugins.export.QuotedCsv"
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "nbgrader.preprocessors.LockCells",
    "grader.plugins.stubs.ClearSolutions",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.SaveCells",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
]
c.GenerateFeedback.preprocessors = [
    "grader.plugins.feedback.HideTests",
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
