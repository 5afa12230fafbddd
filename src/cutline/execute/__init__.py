"""The compute stage. A build runs it in worker processes; a report, which has no user code, runs it in its own."""
