"""Profiles from Pyroscope, against a mock of its query API."""

import threading
import time

import mock_server as mock
from mock_pyroscope import CPU, Pyroscope
from product import R1, Case, output, report, run, screen, selected, tags, top

ALLOC = "memory:alloc_space:bytes:space:bytes"
HOUR = 3_600_000
SECOND = 10**9
ODD = 'Mü "&" \\ ,}\n\x01'
API = f'-query={CPU}{{service_name="api"}}'


class PyroscopeCase(Case):
    def setUp(self):
        self.now = int(time.time() * 1000)
        recent, earlier = self.now - HOUR // 2, self.now - 3 * HOUR // 2
        api = {"service_name": "api"}
        self.series = [
            (CPU, {**api, "tenant": "acme", "v": "2"}, recent, "main;decode", 8 * SECOND),
            (CPU, {**api, "tenant": ODD, "v": "1"}, recent, "main;decode", 4 * SECOND),
            (CPU, api, recent, "gc", 2 * SECOND),
            (CPU, {"service_name": "db", "tenant": "zed"}, recent, "scan", SECOND),
            (CPU, {**api, "tenant": "acme"}, earlier, "main;decode", 3 * SECOND),
            (ALLOC, api, recent, "main;grow", 512),
        ]
        self.server = Pyroscope(self, self.series)
        self.flag = self.server.flag


class Queries(PyroscopeCase):
    def test_the_last_hour_by_default(self):
        self.assertEqual(top(self.flag, API)["decode"], (12 * SECOND, 12 * SECOND))
        ((kind, selector, start, end),) = self.server.merges
        self.assertEqual((kind, selector, end - start), (CPU, '{service_name="api"}', HOUR))
        self.assertTrue(self.now <= end <= time.time() * 1000)
        self.assertIn("Duration: 1hrs", output("-top", self.flag, API))

    def test_parts_of_a_query_can_be_left_out(self):
        self.assertEqual(selected(self.flag), 15 * SECOND)
        self.assertEqual(selected(self.flag, "-query=cpu"), 15 * SECOND)
        self.assertEqual(selected(self.flag, '-query={ service_name = "db", }'), SECOND)
        self.assertEqual(selected(self.flag, "-query=alloc_space{}"), 512)
        self.assert_fails(f"no profile type called heap.*\n.*{ALLOC}", self.flag, "-query=heap")

    def test_times(self):
        self.environment(TZ="XXX-2")
        noon = 1740830400_000
        self.series.append((CPU, {}, noon, "then", 1))
        for start, end in [
            ("2025-03-01T12:00:00Z", "2025-03-01T14:00:00.000+01:00"),
            ("2025-03-01 14:00", "2025-03-01T15:00"),
            ("1740830400", "1740834000000"),
        ]:
            self.assertEqual(selected(self.flag, f"-from={start}", f"-until={end}"), 1)
            self.assertEqual(self.server.merges[-1][2:], (noon, noon + HOUR))
        for flags in (["-from=2h", "-until=1h"], ["-from=now-120m", "-until=-1h"], ["-until=1h"]):
            self.assertEqual(selected(self.flag, *flags), 3 * SECOND)
        self.assertIn("7 days", run(self.flag, "-until=1740834000").stderr)

    def test_the_saved_copy_has_the_labels_and_the_range(self):
        self.environment(PPROF_TMPDIR=(saved := self.folder()))
        fetched = tags(self.flag, API, "-group_by=tenant")
        self.assertEqual(tags(saved / "pprof.cpu.001.pb.gz"), fetched)
        self.assertIn("Duration: 1hrs", output("-top", saved / "pprof.cpu.001.pb.gz"))

    def test_a_prefix_and_the_servers_own_tenant(self):
        server = Pyroscope(self, self.series, prefix="/pyro", org="ops")
        self.assert_fails("401.*no org id\n.*X-Scope-OrgID", server.flag)
        self.assertEqual(selected(server.flag + "/", "-header=X-Scope-OrgID: ops"), 15 * SECOND)
        self.assert_fails("404.*\n.*base URL", f"-pyroscope={server.address}")

    def test_mistakes(self):
        for pattern, flag in [
            ("no data.*\n.*-from", '-query={service_name="none"}'),
            (f"no data.*\n.*{ALLOC}", "-query=a:b:c:d:e"),
            ("400.*range exceeds the limit\n.*24h", "-from=2d"),
            ("is malformed\n.*single quotes", "-query={service_name=api}"),
            ("is malformed", '-query=cpu{a="b"'),
            ("is malformed", '-query=a="b"'),
            ("soon is not a time", "-from=soon"),
            ("is not a time", "-until=2025-02-30"),
            ("does not start before it ends", "-from=now"),
        ]:
            self.assert_fails(pattern, self.flag, flag)
        for word in ("missing.pb.gz", "2h"):
            self.assert_fails("not a file, a query or a range", self.flag, word)
        self.assertIn("without -pyroscope", run("-group_by=tenant", R1).stderr)

    def test_a_time_of_day_is_the_last_one(self):
        def clock(hours):
            return time.strftime("%H:%M", time.gmtime((self.now + hours * HOUR) // 1000))

        minute = self.now - self.now % 60_000
        for hour in 0, 12, 23:
            east = hour - time.gmtime(self.now // 1000).tm_hour
            self.environment(TZ=f"XXX{-east:+}")
            for start, end, expected in (-3, -2, (-3, -2)), (2, 3, (-22, -21)):
                run(self.flag, f"-from={clock(east + start)}", f"-until={clock(east + end)}")
                asked = tuple((ms - minute) / HOUR for ms in self.server.merges[-1][2:])
                self.assertEqual(asked, expected, hour)

    def test_the_query_is_shown_and_the_lack_of_labels_explained(self):
        self.environment(PPROF_TMPDIR=(saved := self.folder()))
        self.assertIn('{service_name="api"}', screen("", self.flag, API).splitlines()[0])
        details = screen("i", self.flag, API, f"-until={self.now}", size="160x80")
        ends = (time.gmtime(ms // 1000) for ms in (self.now - HOUR, self.now))
        self.assertIn(" to ".join(time.strftime("%F %T UTC", end) for end in ends), details)
        self.assertIn(f'Pyroscope query: {CPU}{{service_name="api"}}', details)
        for args in ["-tags", self.flag], ["-check", self.flag], ["-tag=a=b", min(saved.iterdir())]:
            done = run(*args)
            self.assertRegex(done.stdout + done.stderr, "merge drops them.*-group_by=KEY")
        self.assert_fails("takes one label", self.flag, "-group_by=a,b")

    def test_its_flags_without_a_server(self):
        for flag in API, "-from=1h", "-until=now", "-group_by=tenant":
            self.assert_fails("need a Pyroscope server.*\n.*add -pyroscope=URL", flag)
        self.assertIn("do nothing without -pyroscope", run(API, R1).stderr)

    def test_credentials_stay_off_the_screen(self):
        flag = f"-pyroscope=http://ann:s3cret@{self.server.address}"
        other = mock.Mock(self, {"/p": R1.read_bytes()})
        for keys in ("", "i", "y"):
            for words in ([], [f"http://bob:s3cret@{other.address}/p"]):
                self.assertNotIn("s3cret", screen(keys, flag, *words, size="200x50"))
        self.assertIn("Authorization", self.server.requests[0].headers)
        self.assertNotIn("s3cret", self.assert_fails("no data", flag, '{a="b"}').stderr)


class Groups(PyroscopeCase):
    def test_the_label_is_put_back(self):
        self.assertEqual(
            tags(self.flag, API, "-group_by=tenant"),
            {"tenant": {"acme": 8 * SECOND, ODD: 4 * SECOND, None: 2 * SECOND}},
        )
        self.assertEqual(len({merge[2:] for merge in self.server.merges}), 1)
        self.assertEqual(top(self.flag, API, "-group_by=tenant"), top(self.flag, API))

    def test_within_a_selector_on_the_same_label(self):
        self.assertEqual(
            tags(self.flag, '-query={tenant=~"a.*|z.*"}', "-group_by=tenant"),
            {"tenant": {"acme": 8 * SECOND, "zed": SECOND, None: 0}},
        )

    def test_four_at_a_time(self):
        self.series[:] = [(CPU, {"tenant": f"t{n}"}, self.now, "f", n) for n in range(1, 20)]
        barrier = threading.Barrier(4)
        self.server.before_merge = lambda *_: barrier.wait(mock.PATIENCE) < 0
        self.assertEqual(
            tags(self.flag, "-group_by=tenant")["tenant"],
            {None: 0, **{f"t{n}": n for n in range(1, 20)}},
        )
        self.assertEqual(self.server.most_busy, 4)

    def test_one_failure_fails_the_whole(self):
        def fail_for_zed(request, selector):
            return "zed" in selector and not request.reply("overloaded", 503)

        self.server.before_merge = fail_for_zed
        self.assert_fails("503.*overloaded", self.flag, "-group_by=tenant")

    def test_a_label_with_no_values_or_too_many(self):
        done = run(self.flag, "-group_by=tenat")
        self.assertEqual(done.returncode, 0)
        self.assertIn("the label tenat; they have service_name, tenant, v", done.stderr)
        self.series += [(CPU, {"job": str(n)}, self.now, "f", 1) for n in range(1001)]
        self.assert_fails("job has 1001 values", self.flag, "-group_by=job")


class Comparing(PyroscopeCase):
    def sides(self, *args):
        found = report("diff", "-top", "-scale=none", self.flag, *args)
        return found["base"]["total"] // SECOND, found["total"] // SECOND

    def test_selectors_ranges_or_both(self):
        for args, expected in [
            ([API, '{v="1"}', '{v="2"}'], (4, 8)),
            ([API, '{service_name="db"}', "{}"], (1, 14)),
            ([CPU + '{v="1"}', CPU + '{v!="1"}'], (4, 11)),
            ([API, "2h..1h", "1h..now"], (3, 14)),
            ([CPU + '{tenant="acme"}@2h..1h', '{tenant!="a@..b",v="2"}@1h..'], (3, 8)),
        ]:
            self.assertEqual(self.sides(*args), expected, args)

    def test_a_saved_profile_as_the_base(self):
        self.environment(PPROF_TMPDIR=(saved := self.folder()))
        top(self.flag)
        self.assertEqual(self.sides(saved / "pprof.cpu.001.pb.gz", '{v="1"}'), (15, 4))

    def test_the_made_up_period_is_not_taken_for_a_count_of_samples(self):
        rows = report("diff", "-top", self.flag, '{v="1"}', '{v="2"}')["rows"]
        self.assertEqual({row["significant"] for row in rows}, {None})
