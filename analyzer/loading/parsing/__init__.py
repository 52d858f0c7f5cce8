"""From bytes to text, from text to runs of items, and from those to JSON."""
