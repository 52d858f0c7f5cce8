"""Requests against measured usage."""
