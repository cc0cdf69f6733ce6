"""A small cache that lives and dies with one fit, so visitors never share results."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """Keeps the `size` most recently used values."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, Any] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        try:
            value: Value = self._values.pop(key)
        except KeyError:
            value = compute()
        self._values[key] = value
        for stale in list(self._values)[: -self._size]:
            self._values.pop(stale, None)
        return value
