"""Running an installation: serving, backup, the doctor, the demo, and the `mien` commands for them."""
