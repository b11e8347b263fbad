"""The `mien` command."""

import io
import os
import sys

from django.core.management import execute_from_command_line

from healthcare.site import data_folder

# The demo keeps a folder of its own, and asking for help should leave nothing behind.
NEEDS_NO_DATA_FOLDER = {"demo", "help", "version", "-h", "--help", "--version"}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name must not crash a terminal that lacks its letters.
    arguments = sys.argv[1:]
    if arguments and NEEDS_NO_DATA_FOLDER.isdisjoint(arguments):
        folder = data_folder.location()
        try:
            data_folder.create(folder)
        except OSError as error:
            sys.exit(f"Cannot use the data folder {folder}: {error.strerror}. Set MIEN_DATA_DIR to another folder.")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
    execute_from_command_line(["mien", *arguments])
