"""A benchmark is a module of this package that defines `run(*, tiny: bool) -> dict[str, object]`.

With `tiny` it takes the same steps on as little as it can. That shows that it works, and its figures mean nothing.
"""

import argparse
import importlib
import json
from pathlib import Path


def names() -> list[str]:
    """Found without importing them, since some take seconds to import."""
    return sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef run(" in path.read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Run one benchmark.")
    parser.add_argument("name", choices=names())
    parser.add_argument("--json", action="store_true", help="end with the figures as one line of JSON")
    parser.add_argument("--tiny", action="store_true", help="only check that it runs: the figures mean nothing")
    arguments = parser.parse_args()
    figures: dict[str, object] = importlib.import_module(f"benchmarks.{arguments.name}").run(tiny=arguments.tiny)
    print(json.dumps(figures) if arguments.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
