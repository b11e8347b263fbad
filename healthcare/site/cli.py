"""The `mien` command."""

import io
import os
import sys
from importlib.resources import files
from pathlib import Path

import django.core.management
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, find_commands, load_command_class

from healthcare.site import data_folder

COMMANDS_APP = "healthcare.operations"
HELP = {"help", "-h", "--help"}
# The demo keeps a folder of its own, and a question should leave nothing behind.
NEEDS_NO_DATA_FOLDER = {"demo", "doctor"}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name must not crash a terminal that lacks its letters.
    os.umask(0o077)  # The data folder may be one that other users can look into.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
    arguments = sys.argv[1:] or ["--help"]
    wants_help = arguments[0] in HELP or not (HELP - {"help"}).isdisjoint(arguments)
    if wants_help and _helped([word for word in arguments if word not in HELP]):
        return
    if not wants_help and arguments[0] not in NEEDS_NO_DATA_FOLDER:
        folder = data_folder.location()
        try:
            data_folder.create(folder)
        except OSError as error:
            sys.exit(f"Cannot use the data folder {folder}: {error.strerror}. Set MIEN_DATA_DIR to another folder.")
    try:
        settings.INSTALLED_APPS  # noqa: B018  # Django would take a bad setting for an unknown command.
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"Mien's settings cannot be read. {error}")
    if (database := settings.DATABASES["default"])["ENGINE"].endswith("sqlite3"):
        data_folder.make_private(Path(database["NAME"]))
    execute_from_command_line(["mien", *arguments])


def _helped(topic: list[str]) -> bool:
    """Help on Mien's commands and Django's core ones, without the half second that it takes to load Django's apps."""
    own = sorted(find_commands(str(files(COMMANDS_APP) / "management")))
    if not topic:
        print("usage: mien COMMAND [options]\n")
        for name in own:
            print(f"  {name:<18}{load_command_class(COMMANDS_APP, name).help.partition('. ')[0].rstrip('.')}")
        print("\n`mien COMMAND --help` says more. Django's commands work too: `mien help --commands` lists them all.")
        return True
    djangos = find_commands(django.core.management.__path__[0])
    package = COMMANDS_APP if topic[0] in own else "django.core" if topic[0] in djangos else None
    if package:
        load_command_class(package, topic[0]).print_help("mien", topic[0])
    return bool(package)
