"""Results to documents. A view that is `detailed` is for a page, which can fold away what a terminal cannot."""
