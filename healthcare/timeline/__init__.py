"""Observations, and the summaries that are kept with them."""
