"""What ties the apps into one program: settings, URLs, Celery, and the entry points of the web server and `mien`."""

# Importing the Celery app makes it the one that every `shared_task` is sent through.
from healthcare.site.celery import app as celery_app

__all__ = ["celery_app"]
