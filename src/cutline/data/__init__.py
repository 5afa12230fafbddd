"""Reads tables as people save them. Importing this package doesn't import pandas."""

from cutline.data.predictions import Predictions, read_predictions
from cutline.data.table import read_table
from cutline.data.trec import read_run

__all__ = ["Predictions", "read_predictions", "read_run", "read_table"]
