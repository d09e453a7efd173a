"""Gradescope: `build` makes the autograder zip, and `run` is what it does with a submission."""
