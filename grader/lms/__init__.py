"""Files from and for Canvas, Moodle and Blackboard."""
