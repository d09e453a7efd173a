"""What `nbgrader_config.py` plugs into nbgrader. Courses name these classes: keep the names."""
