"""A large home that has run for a year, for the `pages` benchmark. Its functions run in that home's `shell_of`."""

import harness.database  # noqa: F401  # It sets Django up.
