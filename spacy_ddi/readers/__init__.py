"""Users' files as passages of text."""
