"""From a page's text to its steps, and from computed values to its HTML. Imports neither numpy nor matplotlib."""
