"""Interactions as records in files and on the terminal."""
