"""Frozen, typed values: what a snapshot holds, with no I/O and no opinion."""
