"""Throw-away PostgreSQL and Redis servers, on loopback."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.installation import eventually, free_port, running
from tests.needs import missing


@contextmanager
def postgresql():
    """Yields a DATABASE_URL."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        missing("PostgreSQL (apt-get install postgresql)")
    programs, port = Path(initdb).resolve().parent, free_port()
    with TemporaryDirectory(prefix="mien-postgresql-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "env": os.environ | {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        create = [initdb, "--pgdata=data", "--username=mien", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(create, check=True, **options)
        serve = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", f"--port={port}", "--unix_socket_directories="]
        is_ready = [programs / "pg_isready", "--quiet", "--host=127.0.0.1", f"--port={port}", "--username=mien"]
        with subprocess.Popen([*serve, "--log_min_messages=panic"], **options) as server:
            try:
                eventually(lambda: subprocess.run(is_ready).returncode == 0, "PostgreSQL to start")
                yield f"postgres://mien@127.0.0.1:{port}/postgres"
            finally:
                server.send_signal(signal.SIGINT)


@contextmanager
def redis():
    """Yields a REDIS_URL."""
    if not shutil.which("redis-server"):
        missing("Redis (apt-get install redis-server)")
    port = free_port()
    with TemporaryDirectory(prefix="mien-redis-") as folder:
        options = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--appendonly", "yes"]
        with running(["redis-server", *options], os.environ, port):
            yield f"redis://127.0.0.1:{port}/0"
