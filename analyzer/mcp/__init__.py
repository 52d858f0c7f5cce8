"""A snapshot as a server of the Model Context Protocol. Only `server.py` needs the SDK."""
