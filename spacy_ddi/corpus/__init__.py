"""Annotated corpora as training data."""
