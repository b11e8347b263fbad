"""No clip is known to crash the reader. With this folder on PYTHONPATH, two do, and Mien itself is unchanged."""
