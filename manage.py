#!/usr/bin/env python
"""The `mien` command, from a checkout."""

from healthcare.__main__ import main

if __name__ == "__main__":
    main()
