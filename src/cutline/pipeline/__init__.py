"""From a course's folder to its site: find, read, run, write, link, publish. `phases` has the order."""
