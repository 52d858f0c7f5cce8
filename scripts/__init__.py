"""Tools for working on kubesnap. They are not part of the package."""
