import os

from django.core.wsgi import get_wsgi_application

from healthcare.site import data_folder

data_folder.create(data_folder.location())
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "healthcare.site.settings")
application = get_wsgi_application()
