"""Objects as the API writes them, and their conversion to the model.

These types are the one source of the fast decoder and of the JSON Schemas in `../schemas`. They name
only the fields that kubesnap reads, so that a newer Kubernetes still loads.
"""
