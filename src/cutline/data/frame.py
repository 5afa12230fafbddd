"""The DataFrame that `read_table` gives."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd

from cutline.data.names import no_such_column, positions_of
from cutline.errors import CutlineError


class MissingColumn(CutlineError, KeyError):
    """Also a KeyError, because pandas and its users catch that."""


def _with_any_case(method: Callable[..., Any], first: str | None, *others: str) -> Any:
    """The method, with column names in these parameters spelt as the file spells them."""

    @wraps(method)
    def respelling(self: "DataFrame", *args: Any, **kwargs: Any) -> Any:
        if args and first:
            args = (self._as_in_file(args[0]), *args[1:])
        kwargs = {key: self._as_in_file(value) if key in (first, *others) else value for key, value in kwargs.items()}
        return method(self, *args, **kwargs)

    return respelling


class DataFrame(pd.DataFrame):
    """An ordinary DataFrame that finds its columns in any letter case, and lists them when a name is wrong."""

    @property
    def _constructor(self) -> type["DataFrame"]:
        return DataFrame

    def __getitem__(self, key: Any) -> Any:
        key = self._as_in_file(key)
        try:
            return super().__getitem__(key)
        except KeyError:
            for name in key if isinstance(key, list) else [key]:
                if isinstance(name, str) and name not in self.columns:
                    raise MissingColumn(no_such_column(name, self.columns)) from None
            raise

    def __getattr__(self, name: str) -> Any:  # type: ignore[misc]
        return super().__getattr__(name if name.startswith("_") else self._as_in_file(name))

    def _as_in_file(self, key: Any) -> Any:
        if isinstance(key, list):
            return [self._as_in_file(name) for name in key]
        if isinstance(key, str) and key not in self.columns and len(found := positions_of(key, self.columns)) == 1:
            return self.columns[found[0]]
        return key

    drop = _with_any_case(pd.DataFrame.drop, None, "columns")
    drop_duplicates = _with_any_case(pd.DataFrame.drop_duplicates, "subset")
    dropna = _with_any_case(pd.DataFrame.dropna, None, "subset")
    groupby = _with_any_case(pd.DataFrame.groupby, "by")
    set_index = _with_any_case(pd.DataFrame.set_index, "keys")
    sort_values = _with_any_case(pd.DataFrame.sort_values, "by")
