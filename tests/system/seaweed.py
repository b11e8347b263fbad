"""A throw-away S3 server, on loopback."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from harness.installation import environment_with, free_port
from tests import needs

ACCESS_KEY, SECRET_KEY, BUCKET = "mien", "only-for-tests", "home"


class Seaweed:
    def __init__(self, process, address):
        self.process = process
        keys = {"MIEN_S3_ACCESS_KEY": ACCESS_KEY, "MIEN_S3_SECRET_KEY": SECRET_KEY}
        self.settings = {"MIEN_S3_URL": f"{address}/{BUCKET}", **keys}
        config = Config(retries={"total_max_attempts": 1}, proxies={}, read_timeout=60)
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
        self.bucket = session.resource("s3", endpoint_url=address, config=config).Bucket(BUCKET)

    def is_ready(self):
        assert self.process.poll() is None
        try:
            if not self.bucket.creation_date:
                self.bucket.create()
            for _ in range(2):  # In its first 15 s it takes one write, and keeps the next waiting.
                self.bucket.put_object(Key="probe", Body=b"probe").delete()
        except (BotoCoreError, ClientError):
            return False
        return True

    def stored(self):
        return [each.key for each in self.bucket.objects.all()]


@contextmanager
def seaweed(folder):
    """It takes seconds to start, so it is given at once: wait for `is_ready`."""
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = {name: free_port() for name in names}
    command = [needs.program("weed"), "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-s3.localSocket=s3", "-filer.localSocket=filer"]
    command += ["-master.peers=none", "-master.volumeSizeLimitMB=16", "-volume.max=30", "-volume.minFreeSpace=10MiB"]
    environment = environment_with(AWS_ACCESS_KEY_ID=ACCESS_KEY, AWS_SECRET_ACCESS_KEY=SECRET_KEY)
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield Seaweed(process, f"http://127.0.0.1:{ports['s3.port']}")
        finally:
            process.kill()
            for port in ports.values():
                for left_behind in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                    left_behind.unlink()
