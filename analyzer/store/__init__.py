"""Where a snapshot keeps the text of its objects and its logs, and the index on disk."""
