"""Checked truth for the corpus, and the tool that labellers make it with."""
