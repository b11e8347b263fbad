"""A large home under load, with its agents, ward screens and nurse call."""

import harness.database  # noqa: F401  # It sets Django up.
