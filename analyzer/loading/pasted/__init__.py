"""From kubectl's text for people to the objects that it shows, written as the API would have written them."""
