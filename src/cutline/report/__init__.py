"""Turns a table of predictions into one self-contained page, and the same findings as data."""

from cutline.report.api import make_report
from cutline.report.result import Report

__all__ = ["Report", "make_report"]
