"""What the tests of capture and watch share."""

import subprocess
import sys
from pathlib import Path

from mock_server import Mock
from product import ENV, PROFTOP, TENANTD
from servers import PATIENCE, Server, wait_until

SIX = ["cpu", "heap", "goroutine", "block", "mutex", "threadcreate"]


def recorded(kind):
    return (TENANTD / f"r1/{kind}.pb.gz").read_bytes()


def pprof_server(test, metrics=None, **answers):
    """Serves the recording r1 at once, but for the endpoints in `answers`."""
    usual = {kind: recorded(kind) for kind in SIX[1:]}
    usual.update(profile=recorded("cpu"), allocs=recorded("heap"), trace=b"go 1.26 trace\0\0\0")
    routes = {f"/debug/pprof/{name}": answer for name, answer in {**usual, **answers}.items()}
    return Mock(test, {**routes, "/metrics": metrics} if metrics else routes)


def python(test, code):
    """A process that runs the code, and then waits."""
    script = f"import time\n{code}\nprint('ready', flush=True)\ntime.sleep(600)"
    return Server(test, [sys.executable, "-c", script], "(ready)")


def self_profiler(test, *flags):
    script = Path(__file__).with_name("self_profiler.py")
    return Server(test, [sys.executable, script, *flags], "(ready)")


def events(service):
    return service.log.read_text().split()[1:]


def kinds(paths):
    return [Path(p).stem.rpartition("_")[2] for p in paths if str(p).endswith(".out")]


class Running:
    """proftop in the background, with a TMPDIR of its own, which is `temp`."""

    def __init__(self, test, *args, temp=None, **options):
        self.temp = temp or test.folder()
        self.files = [test.folder() / name for name in ("out", "err")]
        with open(self.files[0], "wb") as out, open(self.files[1], "wb") as err:
            self.process = subprocess.Popen(
                [PROFTOP, *map(str, args)],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                env={**ENV, "TMPDIR": str(self.temp)},
                **options,
            )
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)

    @property
    def out(self):
        return self.files[0].read_text()

    @property
    def err(self):
        return self.files[1].read_text()

    def expect(self, text, times=1):
        def seen():
            running = self.process.poll() is None
            found = (self.out + self.err).count(text) >= times
            assert found or running, f"proftop ended without {text!r}: {self.out}{self.err}"
            return found

        wait_until(seen, text)
        return self

    def finish(self, status=0):
        ended = self.process.wait(PATIENCE)
        assert ended == status, f"proftop ended with {ended}: {self.out}{self.err}"
        return self
