"""A copy of a snapshot that is fit to send."""
