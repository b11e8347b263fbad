"""Functions that use an installation's database. Run them through `Installation.call` or `shell_of`."""

import os

import django

# So that the caller can import them. It never connects to a database itself.
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
django.setup()
