"""Describes any figure: artists become marks, and marks become sentences and a table."""
