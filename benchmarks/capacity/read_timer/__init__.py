"""With this folder on PYTHONPATH, readers log the processor time of each `Reader.read`. Mien itself is unchanged."""
