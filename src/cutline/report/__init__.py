"""Turns a table of predictions into one self-contained page, and the same findings as data."""

from cutline.report.making import Report, make_report

__all__ = ["Report", "make_report"]
