"""The tables of `get`. Each is a declaration of its columns."""
