"""The only settings module. With no environment variable set it describes a safe installation on one machine."""

import time
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

from celery.schedules import schedule
from environ import Env

from healthcare import queues
from healthcare.site import catalogues, data_folder
from healthcare.site.environment import LOOPBACK, count, email, flag, origins, provider, store, text, url
from healthcare.site.logs import is_not_put_off

DATA_DIR = data_folder.location()
# A wheel carries templates/ and static/ inside this package; a checkout has them at its root.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent

# Security

DEBUG = flag("MIEN_DEBUG")
SECRET_KEY = text("MIEN_SECRET_KEY") or data_folder.secret_key(DATA_DIR)
ALLOWED_HOSTS = text("MIEN_ALLOWED_HOSTS").replace(",", " ").split() or LOOPBACK
_behind_proxy = flag("MIEN_BEHIND_TLS_PROXY")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _behind_proxy else None
TRUSTED_CERTIFICATE = text("MIEN_TRUSTED_CERTIFICATE")  # `--lan` and compose.yaml set it.
_address = "http://127.0.0.1:8000"
# Plain HTTP is for this machine alone. A name by which others can reach it turns that off.
if _behind_proxy or TRUSTED_CERTIFICATE or not set(ALLOWED_HOSTS) <= set(LOOPBACK):
    _address = f"https://{ALLOWED_HOSTS[0]}"
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    # With --lan there is no plain HTTP to keep from, and HSTS would keep a phone from fetching a new certificate.
    SECURE_HSTS_SECONDS = 0 if TRUSTED_CERTIFICATE else 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
PUBLIC_ADDRESS = url("MIEN_PUBLIC_ADDRESS", "https", "http").rstrip("/") or _address  # For links in messages.
CSRF_COOKIE_HTTPONLY = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Plotly adds an empty <style>, whose hash this is, and fills it through the CSSOM.
        "style-src": ["'self'", "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"],
        "img-src": ["'self'", "data:"],  # Plotly paints a heat map on a canvas, and shows that as an image.
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    },
}

AUTH_USER_MODEL = "accounts.User"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_AGE = 12 * 60 * 60
LOGIN_URL = "sign-in"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "healthcare.accounts.lockout.address_of"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True  # The audit log has the sign-ins.
AXES_LOCKOUT_TEMPLATE = "account/locked_out.html"
OTP_TOTP_ISSUER = "Mien"
OIDC_ISSUER, OIDC_NAME, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET = provider()

# Mail carries password links, so it leaves this machine only over TLS.

_mail = Env.email_url_config(url("MIEN_EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl") or "smtp://")
EMAIL_HOST = _mail["EMAIL_HOST"] or ""
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_USER"] or "", _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_USE_TLS = not EMAIL_USE_SSL and (_mail.get("EMAIL_USE_TLS", False) or EMAIL_HOST not in LOOPBACK)
EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = text("MIEN_EMAIL_FROM") or "mien@localhost"

# Web Push. A browser gives the address to send to, so only these are accepted: Google's, Apple's, Mozilla's and Edge's.

PUSH_SERVICES = origins(
    "MIEN_PUSH_SERVICES",
    default="https://fcm.googleapis.com https://jmt17.google.com https://*.push.apple.com "
    "https://updates.push.services.mozilla.com https://*.notify.windows.com",
)
PUSH_CONTACT = email("MIEN_PUSH_CONTACT", default="mien@example.com")  # Apple refuses one at localhost or .local.

# Pages and API

INSTALLED_APPS = [
    "healthcare.operations",
    "healthcare.web",
    "healthcare.workflows",
    "healthcare.faults",
    "healthcare.exports",
    "healthcare.ingest",
    "healthcare.care",
    "healthcare.alerts",
    "healthcare.delivery",
    "healthcare.timeline",
    "healthcare.sensors",
    "healthcare.residents",
    "healthcare.accounts",
    "healthcare.audit",
    "healthcare.home",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_totp",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "healthcare.web.middleware.HomesLanguage",
    "healthcare.web.faults.middleware.Faults",
    "healthcare.web.once.SendOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "healthcare.web.middleware.PersonsLanguage",
    "healthcare.web.middleware.SignInRequired",
    "healthcare.web.phones.browser.FollowSignIn",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "healthcare.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": ["healthcare.web.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "healthcare.web.access.frame",
            ],
        },
    },
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", ("plotly", str(files("plotly") / "package_data"))]
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {"TITLE": "Mien", "VERSION": "1", "OAS_VERSION": "3.1.0", "POSTPROCESSING_HOOKS": []}
REPORTS_PER_CYCLE = count("MIEN_REPORTS_PER_CYCLE", default=100)
MOST_CLIPS_WAITING = count("MIEN_MOST_CLIPS_WAITING", default=500)  # A few seconds of reading.
# It holds the rate limits' counts, one for each sensor, and each room's consent.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}}

LANGUAGE_CODE = "en-gb"  # Of what is stored, and of what programs read. Pages use the person's, or the home's.
LANGUAGES = [(code, code) for code in (LANGUAGE_CODE, *catalogues.languages())]
LOCALE_PATHS = [catalogues.compiled()]
TIME_ZONE = "UTC"  # Pages use the home's own zone, which is in the database.

# Data

_database: dict[str, Any] = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if _database_url := url("DATABASE_URL", "postgres", "postgresql", "sqlite", password_name="MIEN_DATABASE_PASSWORD"):
    _database |= Env.db_url_config(_database_url)
else:
    _database |= {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder.database(DATA_DIR)}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # Writers queue at BEGIN, which gives what row locks give on PostgreSQL.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # A log that once grew keeps its old pages, erased faces among them, unless it is cut back to what is reused.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=4000000; PRAGMA synchronous=FULL; "
        "PRAGMA fullfsync=ON; PRAGMA secure_delete=ON",
    }
else:
    # Left alone, psycopg waits two minutes to connect, and TCP a quarter of an hour for a server that has vanished.
    _patience = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 10, "keepalives_interval": 5}
    # On a large table PostgreSQL would compile some queries to machine code, which takes longer than they do.
    _planning: dict[str, Any] = {"options": "-c jit=off"}
    # Planning a clip's few queries would cost more than running them, so each connection keeps the plans.
    _planning |= {"server_side_binding": True, "prepare_threshold": 2}
    _database["OPTIONS"] = _planning | _patience | _database.get("OPTIONS", {})
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "clips": store("clips", DATA_DIR),
    "exports": store("exports", DATA_DIR),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Workers

RECOGNITION_MODEL = text("MIEN_MODEL") or None

HEARTBEAT_URL = url("MIEN_HEARTBEAT_URL", "https", "http")

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if _redis_url := url("REDIS_URL", "redis", "rediss", password_name="MIEN_REDIS_PASSWORD"):
    CELERY_BROKER_URL = _redis_url
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
    # An acknowledgement that times out takes one of the worker's prefetch slots for good, and without any it stands
    # still. No message needs one, since none holds any work.
    CELERY_BROKER_TRANSPORT_OPTIONS["ack_emulation"] = False
    if _redis_url.startswith("rediss:"):  # Left alone, Kombu accepts any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
else:
    CELERY_BROKER_URL = "localhost"  # Unused, but Kombu warns without a host. A scheme would override the transport.
    CELERY_BROKER_TRANSPORT = "healthcare.site.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "queue")}
# A worker waits for its broker as it starts, and ends if it loses it, to be started afresh. One that reconnected while
# a process of its pool died was seen to take no more work.
CELERY_BROKER_CONNECTION_RETRY, CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = False, True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False  # An upload never waits for the broker: the sweep queues what was missed.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {name: {"exchange": name, "routing_key": name} for name in queues.NAMES}
CELERY_TASK_DEFAULT_QUEUE = queues.UPKEEP
CELERY_TASK_IGNORE_RESULT, CELERY_RESULT_EXPIRES = True, None
CELERY_DB_REUSE_MAX = 10_000  # Celery would connect afresh for each task. `celery.py` decides that instead.
CELERY_TASK_TIME_LIMIT = 120
CELERY_IMPORTS = ["healthcare.site.pulse"]
CELERY_WORKER_HIJACK_ROOT_LOGGER = False  # Its own lines would quote exceptions.
CELERY_WORKER_PREFETCH_MULTIPLIER = 2
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # Celery 6's default. No task here acknowledges late.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 120  # Each process loads the model first.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # It keeps no file, which a power cut could tear.
CELERY_BEAT_SCHEDULE = {
    task: {
        "task": f"healthcare.{task}",
        # Not by the clock on the wall, which can be set back.
        "schedule": schedule(every_s, nowfun=lambda: datetime.fromtimestamp(time.monotonic(), UTC)),
        "options": {"queue": queue, "expires": expires_s},
    }
    for task, queue, every_s, expires_s in [
        ("workflows.tasks.call", queues.DELIVERIES, 5, 30),
        ("faults.tasks.look_for_faults", queues.DELIVERIES, 20, 30),
        ("faults.tasks.heartbeat", queues.DELIVERIES, 60, 30),
        ("faults.tasks.pulse", queues.UPKEEP, 5, 30),
        ("ingest.tasks.sweep", queues.UPKEEP, 10, 60),
        ("care.tasks.sweep", queues.UPKEEP, 30, 30),
        ("exports.tasks.sweep", queues.UPKEEP, 60, 60),
        ("faults.tasks.ping", queues.EXPORTS, 25, 30),
        ("workflows.tasks.look_for_changes", queues.EXPORTS, 3600, 3600),
        ("workflows.tasks.delete_expired", queues.EXPORTS, 3600, 3600),
    ]
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "healthcare.site.logs.WithoutNames",
            "format": "{asctime} {levelname} {name} {message}",
            "style": "{",
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    # These come with handlers of their own, which would go round the formatter.
    "loggers": {name: {"handlers": [], "propagate": True} for name in ("django", "gunicorn.error")}
    | {"django.request": {"filters": [is_not_put_off]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
