"""Documents to text, Markdown and HTML; results to JSON and the formats of other programs."""
