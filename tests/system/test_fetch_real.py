"""Fetching from real Go services."""

import socket
import subprocess

import servers
from product import ENV, TOP, Case, output, report, run, selected, tags, top


class Tenantd(Case):
    def test_a_cpu_profile_is_the_one_that_pprof_reads_from_the_copy(self):
        self.environment(PPROF_TMPDIR=(saved := self.folder()))
        server = servers.tenantd(self)
        printed = output("-top", "-seconds=2", server.address)
        server.stop()
        copy = saved / "pprof.tenantd.samples.cpu.001.pb.gz"
        self.assertGreater(tags(copy)["tenant"]["acme"], 0)
        peer = [TOP / "build/peer/pprof", "-top", "-symbolize=none", copy]
        theirs = subprocess.run(peer, capture_output=True, text=True, env=ENV, check=True).stdout
        self.assertEqual(printed.split("flat%")[1], theirs.split("flat%")[1])

    def test_two_instances(self):
        addresses = [servers.tenantd(self, "-idle=1h").address for _ in range(2)]
        found = tags(*(address + "/debug/pprof/goroutine" for address in addresses))["instance"]
        self.assertEqual(found.pop(None), 0)
        self.assertEqual(sorted(found), sorted(addresses))

    def test_what_the_handlers_refuse(self):
        server = servers.tenantd(self, "-idle=1h")
        base = server.url + "/debug/pprof/"
        self.assert_fails("Unknown profile", base + "nothing")
        self.assert_fails("incompatible\n.*leave out", "-seconds=1", base + "heap?debug=1")
        self.assert_fails("no pprof handler", server.url + "/elsewhere/debug/pprof/heap")
        host, port = server.address.split(":")
        with socket.create_connection((host, int(port))) as rival:
            rival.sendall(b"GET /debug/pprof/profile?seconds=600 HTTP/1.0\r\n\r\n")
            servers.wait_until(
                lambda: b"profileWriter" in server.get("/debug/pprof/goroutine?debug=2"),
                "the other profile to start",
            )
            self.assert_fails("already in use\n.*one CPU profile at a time", server.url)


class Prometheus(Case):
    def test_each_kind_under_a_prefix(self):
        server = servers.prometheus(self, "--web.external-url=http://localhost/prom")
        base = server.url + "/prom/debug/pprof/"
        self.assertEqual(report("-top", "-seconds=1", server.address + "/prom")["type"], "cpu")
        for kind, column in [
            ("heap", "inuse_space"),
            ("allocs", "alloc_space"),
            ("goroutine", "goroutine"),
            ("block", "delay"),
            ("mutex", "delay"),
            ("threadcreate", "threadcreate"),
        ]:
            self.assertEqual(report("-top", base + kind)["type"], column)
        self.assertEqual(top(base + "goroutine")["main.main"], (0, 1))
        self.assertLess(selected("-seconds=1", base + "allocs"), selected(base + "allocs"))
        listing = run(base)
        self.assertRegex(listing.stdout + listing.stderr, "(?s)profile.*heap")
        self.assertNotIn("cmdline", listing.stdout + listing.stderr)
