"""PyTorch modules, which know nothing of spaCy."""
