"""The results that join analyses with findings and incidents."""
