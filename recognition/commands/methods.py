"""`mien-fer methods`."""

import typer


def methods() -> None:
    """List everything that --method accepts."""
    from recognition.classifiers.catalogue import METHODS

    typer.echo(f"{'network':<18}{'depth':<8}the shipped network, fine-tuned")
    for name, method in METHODS.items():
        typer.echo(f"{name:<18}{method.reads:<8}{' > '.join(method.parts)}")
