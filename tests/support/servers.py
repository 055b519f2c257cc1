"""Real services on loopback. Each is stopped by the clean-up of the test that started it."""

import os
import re
import shutil
import subprocess
import time
import unittest
import urllib.request

from product import ENV, TOP

TENANTD = TOP / "build/peer/tenantd"
PATIENCE = 60


def wait_until(condition, what):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def program(name):
    found = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if not found:
        raise unittest.SkipTest(f"{name} is not installed; make test-system installs it")
    return found


class Server:
    """Has `process`, `pid`, `address`, `url`, and `folder`, which is its TMPDIR."""

    def __init__(self, test, command, announcement, **env):
        """`announcement` finds the address in what the program prints."""
        self.folder = test.folder()
        self.log = test.folder() / "log"
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={**ENV, "TMPDIR": str(self.folder), **env},
            )
        test.addCleanup(self.stop)
        self.pid = self.process.pid
        self.address = self.expect(announcement)[1]
        self.url = f"http://{self.address}"

    def expect(self, pattern):
        def find():
            running = self.process.poll() is None
            text = self.log.read_text(errors="replace")
            assert running or re.search(pattern, text), f"{self.process.args[0]} ended: {text}"
            return re.search(pattern, text)

        return wait_until(find, f"{pattern} from {self.process.args[0]}")

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + path, timeout=PATIENCE) as reply:
            return reply.read()

    def stop(self):
        self.process.kill()
        self.process.wait()


def tenantd(test, *flags, **env):
    """It keeps two cores busy unless it is given -idle=1h."""
    if not TENANTD.exists():
        raise unittest.SkipTest("build/peer/tenantd is not there; make peer builds it")
    return Server(test, [TENANTD, "-listen=127.0.0.1:0", *flags], r"http://(\S+)\n", **env)


def prometheus(test, *flags):
    """One that scrapes nothing."""
    command = [
        program("prometheus"),
        f"--config.file={test.file('', 'prometheus.yml')}",
        "--storage.tsdb.path=data",
        "--web.listen-address=127.0.0.1:0",
        *flags,
    ]
    server = Server(test, command, r'msg="Listening on" address=(\S+)\n')
    server.expect("ready to receive web requests")
    return server
