"""Progress bars for long jobs. They go to standard error, and only when that is a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from rich import progress
from rich.console import Console
from rich.markup import escape

T = TypeVar("T")


def track(items: Iterable[T], task: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return progress.track(items, escape(task), total, console=console, transient=True, disable=not console.is_terminal)
