"""Throw-away installations, servers and data, for the tests and the benchmarks."""
