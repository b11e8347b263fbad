"""The parts of `benchmarks.commands`."""
