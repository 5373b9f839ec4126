"""Batches of like length, so that padding and memory stay small."""

from collections.abc import Iterator, Sequence


def batch_by_size(sizes: Sequence[int], limit: int) -> Iterator[list[int]]:
    """Group indices, smallest first, so that a group padded to its largest stays within `limit`."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[index] > limit:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
