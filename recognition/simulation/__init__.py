"""Depth clips of people who do not exist, for training and measuring. Serving imports none of this."""
