"""From the pieces of one file to objects and problems, on several cores if that pays."""
