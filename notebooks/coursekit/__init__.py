"""Support for the perceptron notebooks: data, pictures, visible checks and the proof checker."""
