"""The course's algorithm, compiled: an averaged structured perceptron that tags sentences."""

from perceptron_lib.tagger.model import Tagger
from perceptron_lib.tagger.templates import default_features

__all__ = ["Tagger", "default_features"]
