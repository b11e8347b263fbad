"""Measurements of the running product: `python -m benchmarks NAME --json`."""
