"""What cannot be done from outside without harming the machine. With this folder on PYTHONPATH, Mien is unchanged."""
