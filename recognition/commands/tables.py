"""How `train` and `evaluate` print their figures."""

from collections.abc import Iterable, Sequence

import typer


def echo_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column is words, and the others figures. Nothing is cut to fit a narrow terminal."""
    lines = [header, *rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    typer.echo()
    for name, *cells in lines:
        typer.echo("  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]))
    typer.echo()


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
