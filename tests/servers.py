"""Real processes for tests: Redis, and the service."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import redis
import requests
import trustme

CARDFOLD = str(Path(sys.executable).with_name("cardfold"))


def program(*names):
    """The first of these on the PATH. Without one, the test skips; in CI it fails."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return found


def until(condition, seconds=30):
    """The first true value of a condition. A server that is not up yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.RequestException, redis.RedisError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise TimeoutError(f"still false after {seconds} s")


def free_port():
    """Below the range that outgoing connections use, so that it stays free across a restart."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 20_000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def environment(**settings):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name == "CARDFOLD_CACHE_DIR" or not name.startswith(("CARDFOLD_", "REDIS_URL", "PORT"))
    }
    inherited["CARDFOLD_ALLOW_VOLATILE_REDIS"] = "1"  # most tests throw their Redis away
    return inherited | {name: str(value) for name, value in settings.items()}


class Process:
    """Can be killed and started again. All that it prints goes to `log`."""

    def __init__(self, command, log, **settings):
        self.command, self.log, self.settings = [str(word) for word in command], log, settings
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self.command,
                stdout=log,
                stderr=log,
                env=environment(**self.settings),
                cwd=self.log.parent,
            )

    def family(self):
        with suppress(psutil.NoSuchProcess):
            if self.child.poll() is None:
                parent = psutil.Process(self.child.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def kill(self):
        family = self.family()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.child.wait()
        until(lambda: not any(map(is_alive, family)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


class RedisServer(Process):
    def __init__(self, folder, *flags, config=()):
        folder.mkdir(exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        server = program("redis-server", "valkey-server")
        basics = ["--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__([server, *config, *basics, *flags], folder / "redis.log")

    def start(self):
        super().start()
        until(lambda: listens(self.port))


def certified(folder):
    """An authority's file, and the flags that give Redis a certificate from it."""
    authority, ca, cert = trustme.CA(), folder / "ca.pem", folder / "cert.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(cert)
    flags = ["--tls-cert-file", cert, "--tls-key-file", cert, "--tls-ca-cert-file", ca]
    return ca, [*flags, "--tls-auth-clients", "no", "--tls-replication", "yes"]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Nginx(Process):
    """In front of `upstream`, with a site written for port 80 and a service on port 8000."""

    def __init__(self, folder, site, upstream):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        site = site.replace("listen 80;", f"listen 127.0.0.1:{self.port};")
        site = site.replace("http://127.0.0.1:8000", upstream)
        site = site.replace("/var/log/nginx", str(folder))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        places = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
            f"http {{ access_log off; {places}\n{site} }}"
        )
        command = [program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
        super().__init__(command, folder / "nginx.log")
        until(lambda: listens(self.port))


class Web(Process):
    def __init__(self, folder, redis_url, workers=1, **settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        command = [CARDFOLD, "web", "--port", port, "--workers", workers]
        super().__init__(command, folder / f"web-{port}.log", REDIS_URL=redis_url, **settings)

    def health(self):
        return requests.get(f"{self.url}/health", timeout=10).json()

    def __enter__(self):
        try:
            until(lambda: self.health()["status"] == "ok")
        except TimeoutError:
            self.kill()
            raise
        return self


def worker(folder, redis_url, queue, **settings):
    command = [CARDFOLD, "worker", queue]
    return Process(command, folder / f"{queue}.log", REDIS_URL=redis_url, **settings)


@contextmanager
def serving(folder, *flags, command=CARDFOLD, within=(), **settings):
    """`cardfold serve`, ready, with its address as `url`."""
    log = folder / "serve.log"
    log.unlink(missing_ok=True)
    words = [*within, command, "serve", "--port", 0, "--data-dir", folder / "data", *flags]
    with Process(words, log, **settings) as process:
        process.url = until(lambda: re.search(r"ready at (\S+)", log.read_text()), 60)[1]
        yield process


@contextmanager
def procfile(folder, redis_url, programs):
    """The address of the Procfile's processes, run as a host does, with its own `programs`."""
    port, checkout = free_port(), Path(__file__).parents[1]
    command = ["env", "--chdir", checkout, Path(CARDFOLD).with_name("honcho"), "start"]
    settings = {"PORT": port, "REDIS_URL": redis_url, "PATH": f"{programs}:/usr/bin:/bin"}
    url, workers = f"http://127.0.0.1:{port}", {"bots": 1, "simulations": 1}
    with Process(command, folder / "honcho.log", WEB_CONCURRENCY=1, PYTHONPATH="", **settings):
        until(
            lambda: requests.get(f"{url}/health", timeout=10).json().get("workers") == workers, 60
        )
        yield url
