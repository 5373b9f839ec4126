"""Thinc models, and what turns text into their input."""
