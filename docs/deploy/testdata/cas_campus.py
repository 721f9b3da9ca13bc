"""django-cas-server under /authserver. Usage: cas_campus.py ADDRESS DATABASE SERVICE_PREFIX

Anyone's password is "password". The user u123 has the attribute number, 123.
"""
import re
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.core.servers import basehttp
from django.core.wsgi import get_wsgi_application
from django.urls import include, path

address, database, service_prefix = sys.argv[1:]
settings.configure(
    SECRET_KEY="a throwaway server",
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    USE_TZ=True,
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
    INSTALLED_APPS=["django.contrib." + app for app in ("auth", "contenttypes", "sessions", "messages")] + ["cas_server"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    CAS_AUTH_CLASS=__name__ + ".CampusUser",
    # The defaults would ask other hosts for new versions, styles and scripts.
    CAS_NEW_VERSION_HTML_WARNING=False,
    CAS_NEW_VERSION_EMAIL_WARNING=False,
    CAS_COMPONENT_URLS={name: "data:," for name in ("bootstrap4_css", "bootstrap4_js", "jquery", "html5shiv", "respond")},
)
django.setup()

from cas_server import auth, models  # needs the settings


class CampusUser(auth.AuthUser):
    def test_password(self, password):
        return password == "password"

    def attributs(self):
        return {"number": self.username[1:]}


urlpatterns = [path("authserver/", include("cas_server.urls", namespace="cas_server"))]

call_command("migrate", verbosity=0)
pattern = models.ServicePattern.objects.create(name="duoselect", pattern="^" + re.escape(service_prefix), single_log_out=True)
models.ReplaceAttributName.objects.create(name="*", service_pattern=pattern)
host, port = address.split(":")
basehttp.run(host, int(port), get_wsgi_application(), threading=True)
