"""`mien-fer`: recognition without a server. Each command imports what it needs as it runs, to keep `--help` quick."""

import typer

from recognition.commands.evaluate import evaluate
from recognition.commands.options import explaining
from recognition.commands.read import read
from recognition.commands.rebuild import rebuild
from recognition.commands.reproduce import reproduce
from recognition.commands.show import show
from recognition.commands.simulate import simulate
from recognition.commands.train import train
from recognition.version import show_version

app = typer.Typer(
    help="Read facial expression from depth frames.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_show_locals=False,
)
app.callback()(show_version)
for command in (read, show, train, evaluate, reproduce, simulate, rebuild):
    app.command()(explaining(command))
