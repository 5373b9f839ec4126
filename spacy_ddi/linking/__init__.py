"""From the name in a text to the ingredient that it means."""
