"""Cost per unit of work, from tables and from counters."""

from pprof_writer import Writer
from product import R1, TENANTD, Case, output, report, run

WORK = TENANTD / "r1/work.csv"
TRUTH = {"acme": 30414, "Müller & Söhne": 3065, "hooli": 164}


def tenants(*args):
    return {
        v["value"]: v for v in report("-tags", "-tagshow=tenant", *args, R1)["keys"][0]["values"]
    }


class Work(Case):
    def counts(self, *args):
        return {name: v["work"] for name, v in tenants(*args).items() if v["work"] is not None}

    def test_big_is_not_inefficient(self):
        values = tenants("-work", WORK)
        self.assertAlmostEqual(values["acme"]["per_work"], 18.3e9 / 30414, 3)
        self.assertEqual([name for name, v in values.items() if v["outlier"]], ["initech"])
        self.assertIn("initech  (2.61ms per job, outlier)", output("-tags", "-work", WORK, R1))

    def test_a_noisy_value_is_never_an_outlier(self):
        table = self.file(WORK.read_text().replace("hooli,164", "hooli,1"))
        self.assertFalse(tenants("-work", table)["hooli"]["outlier"])

    def test_no_outlier_when_the_counts_do_not_fit_the_filter(self):
        for flag in ("-tag=kind=ingest", "-tag=tenant=initech"):
            self.assertIsNone(tenants("-work", WORK, flag)["initech"]["outlier"])
        self.assertIn("not filtered", run("-tags", "-work", WORK, "-tag=kind=ingest", R1).stderr)

    def test_a_label_is_never_taken_for_a_total_or_a_comment(self):
        path = self.file(Writer().add("f", 1, id=3).add("f", 1, id="#ops").bytes())
        table = self.file("id,jobs\n#ops,100\n2,200\n3,300")
        values = report("-tags", "-work", table, path)["keys"][0]["values"]
        self.assertEqual({v["value"]: v["work"] for v in values}, {"3": 300, "#ops": 100})

    def test_what_does_not_match_is_named(self):
        table = self.file("tenant,jobs\nacme,5\nAcme,6\nglobex,0\n")
        notes = run("-tags", "-work", table, R1).stderr
        self.assertRegex(notes, "no count.*tenant=globex.*tenant=initech|no count.*initech.*globex")
        self.assertIn("a count but no sample for tenant=Acme", notes)
        self.assertIsNone(tenants("-work", table)["globex"]["per_work"])

    def test_tables_as_people_save_them(self):
        plain = "tenant,jobs\nacme,30414\nMüller & Söhne,3065\nhooli,164\n"
        for content in [
            plain.encode("utf-8-sig"),
            plain.encode("cp1252"),
            plain.encode("utf-16-be"),
            plain.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
            "Jobs, by tenant\n\n" + plain.replace("tenant,", "Tenant , ") + ",\nTotal,33643\n",
            plain + "Summe,33643",
            "Tenant,all\n" + plain,
            'tenant,jobs\n"acme","30,414"\n"Müller & Söhne","3,065"\nhooli,164.00',
            "tenant;jobs\nacme;30.414\nMüller & Söhne;3.065\nhooli;164\n",
            ";jobs;TENANT\n;30 414,0;acme\n;3\u00a0065;Müller & Söhne\n;1,64E+02;hooli\n",
        ]:
            with self.subTest(content):
                self.assertEqual(self.counts("-work", self.file(content)), TRUTH)

    def test_tables_that_are_refused(self):
        for cause, content in {
            "line 2 is ambiguous": "tenant,jobs\nacme,30.414\n",
            "line 2 has more cells": "tenant,jobs\nacme,30,414\n",
            "3 columns": "tenant,jobs,errors\nacme,1,2\n",
            r"label keys \(kind, tenant\)|label keys \(tenant, kind\)": "acme,1\nglobex,2\n",
            "line 3 gives a second count": "tenant,jobs\nacme,1\nacme,2\n",
            "line 2 is not a count": "tenant,jobs\nacme,-1\n",
            "never closed": 'tenant,jobs\n"acme,1\nglobex,2\n',
            "no counts": "tenant,jobs\n",
        }.items():
            with self.subTest(cause):
                self.assert_fails(cause, "-tags", "-work", self.file(content), R1)

    def scrapes(self, before, after, metric="jobs_total"):
        return [
            "-work_before",
            self.file(before),
            "-work",
            self.file(after),
            "-work_metric",
            metric,
        ]

    def test_a_counter(self):
        before = '# TYPE x\njobs_total{tenant="acme",code="}"} 10\njobs_total_2{tenant="acme"} 1\n'
        after = (
            'jobs_total{code="}", tenant="acme",} 1.5e+02 1700000000\nother NaN\n'
            'jobs_total{tenant="acme",code="a\\"b"} 7\n{"jobs_total",tenant="hooli"} 3\n'
        )
        self.assertEqual(self.counts(*self.scrapes(before, after)), {"acme": 147, "hooli": 3})
        self.assert_fails("restarted", R1, *self.scrapes(after, before))
        self.assert_fails("no metric jobs", R1, *self.scrapes(before, after, "jobs"))
        self.assert_fails("first scrape holds no metrics", R1, *self.scrapes("<html>", after))
