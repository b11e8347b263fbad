import gc
import os
import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.files.storage import storages
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from healthcare.site import data_folder, logs

data_folder.create(data_folder.location())
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
_django = get_wsgi_application()
threading.excepthook = logs.log_failed_thread
storages["clips"]  # An S3 store imports much on first use, which no upload should wait for.

from healthcare.workflows import standby  # noqa: E402  # It needs Django to be set up.

# Load every view before the fork, and keep the collector from walking all that code again in the middle of a request.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()
gc.set_threshold(20_000)  # At the usual 700, it walks a long page's objects again and again while they are made.


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    standby.start()  # Here, because a thread started on import would not survive the server's fork.
    return _django(environ, start_response)
