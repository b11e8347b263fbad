"""Where `mien` starts. A room's computer has that command too, but none of the server's packages."""

import sys
from importlib.metadata import version
from importlib.util import find_spec


def main() -> None:
    if sys.argv[1:2] in (["version"], ["--version"]):
        print(f"Mien {version('mien')}")
        return
    if not (find_spec("django") and find_spec("celery")):
        sys.exit("`mien` is the server, and 'mien[server]' is not installed here. A room uses `mien-agent`.")
    from healthcare.site import cli

    cli.main()


if __name__ == "__main__":
    main()
