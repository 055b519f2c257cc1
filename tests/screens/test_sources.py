"""Keys that change the profile in view: A, R, and the picker's."""

import shutil

from explorer import ScreenCase, after, shown_commands
from mock_server import Mock, status
from pprof_writer import Writer, message
from product import R1, TENANTD, report, run, screen

R2 = TENANTD / "r2/cpu.pb.gz"
HEAP = TENANTD / "r1/heap.pb.gz"


def counter(*counts):
    left = iter(counts)
    return lambda request: request.reply(f'jobs_total{{tenant="acme"}} {next(left)}\n')


class Estimate(ScreenCase):
    def test_a_goes_through_both_bases_and_off(self):
        self.assert_shows(after("A"), "GC estimated by allocation$", r"5.76s .* GC \(estimated\)",
                          "from process start", "total 49.58s")
        self.assert_shows(after("AA"), "GC estimated by retention$")
        self.assertEqual(after("AAA<C-l>").splitlines()[:-1], after("").splitlines()[:-1])

    def test_the_view_stays(self):
        self.assert_shows(after("2j<Enter>1/renderRows<Enter>A<C-l>"), "tenant=",
                          "Tags in main.renderRows", r"→ GC \(estimated\)")

    def test_details_give_both_bases_and_the_classes(self):
        self.assert_shows(after("Ai"), r"98.2% 1.66s 28.8% main.renderRows",
                          r"1.7% 3.70s 64.2% main.cacheRows", "5.51s 11.1% background mark",
                          "4.69s 9.5% assist", "900ms 1.8% sweep", "10.0ms <0.1% scavenge",
                          "40.0ms 0.1% write barrier", "60.0ms 0.1% other GC")

    def test_the_prompt_names_a_heap_profile(self):
        alone = shutil.copy(R1, self.folder())
        self.assert_shows(after("A", alone), "no heap profile", ":gc=FILE")
        self.assert_shows(after(f":gc={HEAP}<Enter>:gc_assists=move<Enter>", alone), "10.45s .* GC")
        refused = after(f":gc={R2}<Enter>", alone)
        self.assert_shows(refused, "not a heap profile")
        self.assertNotIn("GC estimated", refused)

    def test_the_command_has_it(self):
        (command,) = shown_commands("AA")
        self.assertIn("-gc=auto -gc_basis=inuse", command)


class Again(ScreenCase):
    def serve(self, *answers):
        waiting = list(answers)

        def answer(request):
            now = waiting.pop(0)
            return now(request) if callable(now) else request.reply(now.read_bytes())

        return Mock(self, {"/debug/pprof/profile": answer})

    def test_r_keeps_the_filters_the_cursor_and_the_layout(self):
        keys = "/checksum<Enter>:tag=tenant=acme<Enter>4z"
        lines = after(keys + "R<C-l>z", self.serve(R1, R2).address)
        self.assertEqual(lines, after(keys + "z", R2))

    def test_a_failed_fetch_keeps_the_profile_and_says_why(self):
        server = self.serve(R1, status(500, "profiler is busy"), R2)
        self.assert_shows(after("R", server.address), "total 49.58s", r"stale since \d\d:\d\d$",
                          "profiler is busy")
        server = self.serve(R1, status(500, "profiler is busy"))
        self.assert_shows(after("Rji", server.address), "because .* profiler is busy")

    def test_a_server_that_is_left_out_stays_in_view(self):
        for keys, shown in ("j", "1 of 2 sources"), ("iG", "left out cannot fetch"):
            servers = self.serve(R1).address, self.serve(status(500)).address
            self.assert_shows(after(keys, *servers), shown)

    def test_the_next_success_ends_the_warning(self):
        text = after("RR", self.serve(R1, status(500), R2).address)
        self.assert_shows(text, "total 49.66s", "saved the profile as")
        self.assertNotIn("stale", text)

    def test_a_pipe_cannot_be_read_again(self):
        done = run("-screen=80x24", "-keys=R", "-", stdin=R1.read_bytes())
        self.assert_shows(done.stdout, "total 49.58s", "standard input cannot be read again")
        self.assert_fails("cannot be read again", "-live", "-screen=80x24", "-")
        self.assert_fails("-live needs a screen", "-live", "-top", R1)

    def test_credentials_stay_off_every_page(self):
        for keys in ("", "iG", "y", "O", "R", "A"):
            server = self.serve(R1, status(401))
            done = run("-screen=200x60", f"-keys={keys}", f"http://me:hunter2@{server.address}")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotIn("hunter2", done.stdout + done.stderr)

    def test_a_counter_is_read_before_and_after(self):
        server = self.serve(R1)
        server.routes["/metrics"] = counter(100, 1100)
        work = [f"-work={server.url}/metrics", "-work_metric=jobs_total"]
        self.assert_shows(after("F", *work, server.address), "acme 18.30s .* 18.3ms")
        self.assertEqual([r.endpoint for r in server.requests],
                         ["/metrics", "/debug/pprof/profile", "/metrics"])
        self.assert_fails("only while its profile is fetched", *work, R1)
        self.assert_fails("which of its counters", work[0], server.address)

    def test_counts_that_fail_do_not_cost_the_screen_its_profile(self):
        server = Mock(self, {"/debug/pprof/profile": R1.read_bytes(), "/metrics": "jobs_total 1"})
        work = [f"-work={server.url}/metrics", "-work_metric=job_total", server.address]
        self.assert_shows(after("", *work), "total 49.58s", "there is no metric")
        done = self.assert_fails("did you mean jobs_total", "-top", *work)
        self.assertNotIn("taken to be new", done.stderr)

    def test_an_idle_service_is_no_fault_of_the_counter(self):
        routes = {"/debug/pprof/profile": Writer().bytes(), "/metrics": 'jobs_total{a="b"} 1'}
        urls = [Mock(self, routes).url for _ in range(2)]
        for sources in urls[:1], urls:
            done = run("-top", f"-work={urls[0]}", "-work_metric=jobs_total", *sources)
            self.assertEqual(done.returncode, 0)
            self.assertIn("jobs_total is not used: the profile has no samples", done.stderr)


class Picker(ScreenCase):
    def setUp(self):
        self.sets = self.folder()
        for release, time in (("r1", "20261224T100000"), ("r2", "20261225T100000")):
            for kind in ("cpu", "heap"):
                name = f"{time}_7_0_{kind}.out"
                shutil.copy(TENANTD / release / f"{kind}.pb.gz", self.sets / name)
        (self.sets / "20261225T100000_7_0_block.out").touch()
        (self.sets / "20261224T100000_7_0_mutex.out").write_bytes(R1.read_bytes()[:900])

    def after(self, keys):
        return screen(keys, self.sets)

    def test_sets_are_listed_newest_first(self):
        self.assertRegex(self.after(""), r"(?s)2026-12-25 10:00:00 UTC +tenantd +pid 7\n> +cpu +25s"
                         r" +49.66s.*block +empty.*2026-12-24.*cpu +25.02s +49.58s"
                         r".*mutex +half-written")

    def test_enter_opens_and_o_comes_back(self):
        self.assert_shows(self.after("]<Enter>"), "total 49.58s", "main.decode")
        self.assert_shows(self.after("]<Enter>O"), r"> cpu 25.02s 49.58s \(open\)")
        self.assert_shows(self.after("]<Enter>Okkk<Enter>"), "total 49.66s")

    def test_a_broken_file_does_not_open(self):
        self.assert_shows(self.after("jj<Enter>"), "cannot be opened: empty", "6 profiles")

    def test_two_marks_compare_the_newer_with_the_older(self):
        for keys in ("m]m", "]<Space>[<Space>", "m]<Enter>"):
            self.assert_shows(self.after(keys), "base 49.58s .*new 49.66s")
        self.assert_shows(self.after("mjm"), "cannot compare")

    def test_two_programs_are_compared_with_a_warning(self):
        other = Writer().add("main.spin", 5)
        other.raw(3, message(1, 0, 1, 0, other.string("/bin/other")))
        (self.sets / "20261226T100000_8_0_cpu.out").write_bytes(other.bytes())
        self.assert_shows(self.after("m]m"), "different programs: the base is tenantd")
        self.assertNotIn("different programs", self.after("]m]m"))

    def test_kinds_are_stepped_through(self):
        self.assert_shows(self.after("<Enter>2j<Enter>>"), "inuse_space", "^all samples")
        self.assert_shows(self.after("<Enter>>>"), "total 49.66s")
        self.assert_shows(self.after("m]m<lt>"), "inuse_space base")
        self.assert_shows(screen(">", R1), "inuse_space")

    def test_nothing_leaves_the_list_before_a_profile_is_open(self):
        for keys in ("<Esc>", "?<Esc>", "?1", "?yq", "?!<Enter><Esc>"):
            self.assert_shows(self.after(keys), "6 profiles")

    def test_a_folder_is_not_a_profile(self):
        self.assert_fails("is a directory", "-top", self.sets)
        self.assert_fails("no profiles in", "-screen=80x24", self.folder())

    def test_a_servers_index_is_a_list_too(self):
        index = ("<html><title>/debug/pprof/</title><table>"
                 "<tr><td>3</td><td><a href='heap?debug=1'>heap</a></td></tr>"
                 "<tr><td>0</td><td><a href='profile?debug=1'>profile</a></td></tr></table>")
        server = Mock(self, {"/debug/pprof/": index, "/debug/pprof/heap": HEAP.read_bytes(),
                             "/debug/pprof/profile": Writer().add("main.spin", 5).bytes()})
        url = server.url + "/debug/pprof/"
        self.assert_shows(screen("", url), "> profile 30s", "heap 3")
        self.assert_shows(screen("j<Enter>", url), "main.cacheRows")
        self.assert_shows(screen("j<Enter>><C-l>", url), "main.spin")
        self.assert_shows(run(url).stdout, f"heap 3 {url}heap$")
        self.assertNotRegex(screen("", url), "total|older|mark")
        self.assert_shows(screen("", url, "-seconds=1"), "count", "> profile 1s", "heap 3")
        server.requests.clear()
        screen("j<Enter>>", url, "-seconds=1")
        self.assertEqual([path for path in server.paths() if not path.endswith("/")],
                         ["/debug/pprof/heap", "/debug/pprof/profile?seconds=1"])


class Captured(ScreenCase):
    def capture(self, profile, jobs):
        routes = {"/debug/pprof/profile": profile.read_bytes(), "/metrics": counter(0, jobs)}
        server, folder = Mock(self, routes), self.folder()
        work = [f"-work={server.url}/metrics", "-work_metric=jobs_total"]
        run("capture", "-seconds=1", f"-dir={folder}", *work, server.address)
        (cpu,) = folder.glob("*_cpu.out")
        return cpu

    def test_both_sides_have_their_work(self):
        old, new = self.capture(R1, 1000), self.capture(R2, 2000)
        self.assert_shows(after("F", old), "acme 18.30s .* 18.3ms")
        scale = report("diff", "-top", "-scale=work", "-tag=tenant=acme", old, new)["scale"]
        self.assertEqual(scale, {"by": "work", "factor": 2})

    def test_spoilt_counts_do_not_keep_the_profile_shut(self):
        cpu = self.capture(R1, 1000)
        for path in cpu.parent.glob("*work*"):
            path.write_text("<html>")
        done = run("-top", cpu)
        self.assertEqual(done.returncode, 0)
        self.assertIn("cannot read work counts", done.stderr)
