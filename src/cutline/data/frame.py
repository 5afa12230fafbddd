"""The DataFrame that `read_table` gives."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd

from cutline.data.names import no_such_column, positions_of
from cutline.errors import CutlineError


class MissingColumn(CutlineError, KeyError):
    """Also a KeyError, because pandas and its users catch that."""


def _taking_names(method: Callable[..., Any], first: str | None, *others: str) -> Any:
    """The method, with column names in these parameters spelt as the file spells them."""

    @wraps(method)
    def respelling(self: "DataFrame", *args: Any, **kwargs: Any) -> Any:
        if args and first:
            args = (self._spelt(args[0]), *args[1:])
        kwargs = {key: self._spelt(value) if key in (first, *others) else value for key, value in kwargs.items()}
        return method(self, *args, **kwargs)

    return respelling


class DataFrame(pd.DataFrame):
    """An ordinary DataFrame that finds its columns in any letter case, and lists them when a name is wrong."""

    @property
    def _constructor(self) -> type["DataFrame"]:
        return DataFrame

    def __getitem__(self, key: Any) -> Any:
        key = self._spelt(key)
        try:
            return super().__getitem__(key)
        except KeyError:
            for name in key if isinstance(key, list) else [key]:
                if isinstance(name, str) and name not in self.columns:
                    raise MissingColumn(no_such_column(name, self.columns)) from None
            raise

    def __getattr__(self, name: str) -> Any:  # type: ignore[misc]
        return super().__getattr__(name if name.startswith("_") else self._spelt(name))

    def _spelt(self, key: Any) -> Any:
        if isinstance(key, list):
            return [self._spelt(name) for name in key]
        if isinstance(key, str) and key not in self.columns and len(found := positions_of(key, self.columns)) == 1:
            return self.columns[found[0]]
        return key

    drop = _taking_names(pd.DataFrame.drop, None, "columns")
    drop_duplicates = _taking_names(pd.DataFrame.drop_duplicates, "subset")
    dropna = _taking_names(pd.DataFrame.dropna, None, "subset")
    groupby = _taking_names(pd.DataFrame.groupby, "by")
    set_index = _taking_names(pd.DataFrame.set_index, "keys")
    sort_values = _taking_names(pd.DataFrame.sort_values, "by")
