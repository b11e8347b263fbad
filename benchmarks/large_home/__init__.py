"""A large home that has run for a year, for the `pages` benchmark. Its functions run in that home's `shell_of`."""
