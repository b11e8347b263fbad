"""A process that has an installation's settings, in which to run functions as `mien shell` would.

It imports nothing of Mien until it is in that version's folder, so it can also run the release's code.
"""

import multiprocessing
import os
import sys
from collections.abc import Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import django
from django.conf import settings


def shell_of(environment: Mapping[str, str], root: Path = Path(__file__).parents[1]) -> Executor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _enter, (environment, root))


def call_by_name(function: str, *arguments: object) -> Any:
    """Calls "module:function". Submit this when the caller itself must not import that module."""
    return resolve_name(function)(*arguments)


def _enter(environment: Mapping[str, str], root: Path) -> None:
    if settings.configured:
        raise RuntimeError("The main module has set Django up, so this process would reach a real installation.")
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="healthcare.site.settings")
    os.chdir(root)
    sys.path.insert(0, str(root))
    django.setup()
