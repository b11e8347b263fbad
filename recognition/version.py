"""`--version`, for `mien-fer` and `mien-agent`."""

from typing import Annotated

from typer import Exit, Option, echo


def _print(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        echo(f"Mien {version('mien')}")
        raise Exit


def show_version(
    version: Annotated[bool, Option("--version", help="Show Mien's version.", callback=_print, is_eager=True)] = False,
) -> None:
    pass
