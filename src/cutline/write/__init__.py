"""From a page's document tree to its HTML, notebooks and search text. Imports neither numpy nor matplotlib."""
