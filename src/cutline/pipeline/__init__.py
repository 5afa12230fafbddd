"""From a course's folder to its site: discover, compute, render, check, write. `pipeline` has the order."""
