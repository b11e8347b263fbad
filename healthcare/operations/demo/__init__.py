"""A simulated home, to try Mien without a sensor."""
