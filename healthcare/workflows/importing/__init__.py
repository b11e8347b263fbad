"""Residents from a spreadsheet: `table` finds the cells, `plan` says what they would do, `services` does it."""
