"""From files, folders and archives to a snapshot. `loader.load` is the way in."""
