"""A page and its results as one typed tree."""
