"""One module for each command. Its `run` takes the command's options and gives the exit status."""
