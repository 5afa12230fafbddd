"""The compute stage. Everything here runs in a worker process, never in the build's own."""
