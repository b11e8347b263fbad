#!/usr/bin/env python
"""The `mien` command, from a checkout."""

from healthcare.site.cli import main

if __name__ == "__main__":
    main()
