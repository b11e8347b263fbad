"""`compose.yaml` without a container engine: its very commands and health checks, as processes on loopback.

A volume becomes a folder, a service's name 127.0.0.1, and each port a free one. Images, users and networks are not run.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from harness import servers
from harness.installation import PATIENCE_S, environment_with, eventually, free_port
from tests import needs

ROOT = Path(__file__).parents[2]
PORTS = ("8443", "8080", "8000", "5432", "6379", "6380")


def configuration(folder, dot_env=""):
    """As Compose itself understands the file, in a copy of the project with this `.env`."""
    shutil.copy(ROOT / "compose.yaml", folder)
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    if dot_env:
        (folder / ".env").write_text(dot_env)
    no_engine = {"DOCKER_CONFIG": str(folder), "DOCKER_HOST": f"unix://{folder}/no-engine"}
    command = [needs.program("docker-compose"), "config", "--format=json"]
    result = subprocess.run(command, cwd=folder, env=environment_with(**no_engine), capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


class Stack:
    def __init__(self, folder, dot_env):
        self.folder, self.processes = folder, {}
        self.ports = {port: str(free_port()) for port in PORTS}
        self.address = f"https://127.0.0.1:{self.ports['8443']}"
        self.services = configuration(folder, dot_env)
        initdb = servers.initdb() or needs.missing("PostgreSQL (apt-get install postgresql)")
        (entry_point := folder / "docker-entrypoint.sh").write_text('#!/bin/sh\nexec "$@"\n')
        entry_point.chmod(0o755)
        programs = [entry_point, sys.executable, initdb, *map(needs.program, ("caddy", "redis-server", "wget"))]
        self._path = os.pathsep.join([*(str(Path(each).parent) for each in programs), os.environ["PATH"]])

    def up(self):
        """Each service once what it depends on has ended well or is healthy, as the file asks."""
        needed = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        for name in TopologicalSorter(needed).static_order():
            for other, when in needed[name].items():
                if when["condition"] == "service_completed_successfully":
                    assert self.processes[other].wait(PATIENCE_S) == 0, self.log(other)
                else:
                    self.wait_until_healthy(other)
            self.start(name)
        for name, service in self.services.items():
            if "healthcheck" in service:
                self.wait_until_healthy(name)

    def start(self, name, **settings):
        words = [*(self.services[name].get("entrypoint") or []), *self.services[name]["command"]]
        command, options = [self._here(name, word) for word in words], self._options(name)
        options["env"] |= settings
        if name == "postgres":
            self._set_up_postgres(options)
            command += ["-h", "127.0.0.1", "-k", ""]
        if name == "redis":
            command += ["--bind", "127.0.0.1", "--dir", self._here(name, "/tmp")]
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, **options)

    def stop(self, name):
        process = self.processes.pop(name)
        if name == "postgres":  # Its children have sessions of their own.
            process.send_signal(signal.SIGQUIT)
            process.wait()
        with suppress(psutil.NoSuchProcess):
            for each in [(first := psutil.Process(process.pid)), *first.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()

    def worker(self, name):
        """The first process that `mien run` started."""
        return psutil.Process(self.processes[name].pid).children()[0]

    def is_healthy(self, name):
        kind, test = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD-SHELL"
        check = subprocess.run(self._here(name, test), shell=True, capture_output=True, **self._options(name))
        return check.returncode == 0

    def wait_until_healthy(self, name):
        eventually(lambda: self.processes[name].poll() is not None or self.is_healthy(name), f"{name} to be healthy")
        assert self.processes[name].poll() is None, self.log(name)

    def exec(self, name, *command, **settings):
        """As `docker compose exec -T`."""
        environment = self.environment(name) | settings
        return subprocess.run(command, env=environment, capture_output=True, timeout=PATIENCE_S)

    def environment(self, name):
        own = {key: self._here(name, value) for key, value in self.services[name].get("environment", {}).items()}
        return environment_with(PATH=self._path, no_proxy="*", PYTHONUNBUFFERED="1", **own)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def _options(self, name):
        return {"env": self.environment(name), "cwd": self.folder}

    def _here(self, name, text):
        """Paths, names and ports in a container, as they are on this machine."""
        places = {"/tmp": self.folder / f"tmp-of-{name}"}
        for each in self.services[name].get("volumes", []):
            places[each["target"]] = self.folder / each["source"]
        for place in places.values():
            if not place.exists():
                place.mkdir()
        text = re.sub(r"\b(?:web|postgres|redis)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        swaps = places | self.ports
        whole_words = rf"(?<![\w/.])({'|'.join(map(re.escape, swaps))})\b"
        return re.sub(whole_words, lambda found: str(swaps[found[0]]), text)

    def _set_up_postgres(self, options):
        """What the image's entry point does with POSTGRES_USER and POSTGRES_PASSWORD_FILE."""
        environment, data = options["env"], self._here("postgres", "/var/lib/postgresql/data")
        environment |= {"PGDATA": data, "PGPORT": self.ports["5432"], "LC_ALL": "C"}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            for own in (data, self._here("postgres", "/tmp")):
                shutil.chown(own, "nobody")
            options["user"] = "nobody"
        if not any(Path(data).iterdir()):
            user, password_file = environment["POSTGRES_USER"], environment["POSTGRES_PASSWORD_FILE"]
            cluster = [f"--username={user}", f"--pwfile={password_file}", "--auth=scram-sha-256", "--encoding=UTF8"]
            subprocess.run(["initdb", *cluster, "--no-sync"], check=True, capture_output=True, **options)
            alone = ["postgres", "--single", "-F", "postgres"]
            subprocess.run(alone, input=f"CREATE DATABASE {user}".encode(), check=True, capture_output=True, **options)


@contextmanager
def stack(dot_env=""):
    with TemporaryDirectory(prefix="mien-compose-") as folder:
        Path(folder).chmod(0o755)  # For PostgreSQL's user.
        running = Stack(Path(folder), dot_env)
        try:
            running.up()
            yield running
        finally:
            for name in reversed(list(running.processes)):
                running.stop(name)
