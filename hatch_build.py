"""Puts the compiled catalogues in the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            # By its path, because importing the package would need Celery.
            folder = runpy.run_path(str(Path(self.root, "healthcare/site/catalogues.py")))["compiled"]()
            build_data["force_include"][str(folder)] = "healthcare/locale/compiled"
