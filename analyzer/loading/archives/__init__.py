"""Walk folders and archives, within a budget. Nothing is extracted."""
