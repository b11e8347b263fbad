"""Fills the empty data folder that `mien demo` has made, and writes the configuration of its rooms' agent."""

import sys
from pathlib import Path

import django
from django.core.management import call_command


def main(server: str, agent_file: Path) -> None:
    django.setup()
    from healthcare.operations.demo import rooms, seed  # Models can be imported only now.

    call_command("migrate", verbosity=0)
    rooms.write_agent_file(agent_file, server, seed.build_home())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
