"""The two results that join analyses with findings: the report and the diff."""
