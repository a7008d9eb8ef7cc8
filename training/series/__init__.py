"""The series network: its examples, its layers and its training."""
