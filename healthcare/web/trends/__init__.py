"""A resident's history and a unit's, as charts, sentences and tables."""
