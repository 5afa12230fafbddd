"""Ways to stand between a function and its callers."""

import ctypes
import functools
import gc
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class _StandIn:
    """Like a built-in function, and unlike a Python one, it doesn't become a method when a class holds it."""

    def __init__(self, module: ModuleType, name: str, hook: Callable[..., Any]) -> None:
        self._function, self._hook, self._name = getattr(module, name), hook, name
        functools.update_wrapper(self, self._function)
        self.__module__ = module.__name__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._hook(self._function, *args, **kwargs)

    def __reduce__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return repr(self._function)


def wrap_function(module: ModuleType, name: str, hook: Callable[..., Any]) -> None:
    """Calls to the function go to `hook`, with the original as its first argument."""
    setattr(module, name, _StandIn(module, name, hook))


def replace_in_builtin_type(kind: type, name: str, replacement: object) -> None:
    """Types written in C refuse setattr, and a subclass would miss every name that is already bound to the type."""
    [attributes] = gc.get_referents(kind.__dict__)
    _replaced.append(attributes[name])
    attributes[name] = replacement
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


_replaced: list[object] = []  # kept alive, as the interpreter's caches may still point at them


class _AfterImport:
    """A finder that only adds a last step to the loading of certain modules."""

    def __init__(self) -> None:
        self.actions: dict[str, list[Callable[[ModuleType], None]]] = {}

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in self.actions else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                for action in self.actions[name]:
                    action(module)

            spec.loader.exec_module = execute_and_act  # type: ignore[method-assign]
        return spec


_after_import = _AfterImport()


def is_instance(value: Any, module: str, class_name: str) -> bool:
    """isinstance, without importing a library that the page has not."""
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))


def when_imported(name: str, action: Callable[[ModuleType], None]) -> None:
    if name in sys.modules:
        action(sys.modules[name])
        return
    if _after_import not in sys.meta_path:
        sys.meta_path.insert(0, _after_import)
    _after_import.actions.setdefault(name, []).append(action)
