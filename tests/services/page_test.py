"""What the HTML report says, in what order, and where its links lead."""

import re

from selenium.webdriver import Keys

from browser import RING_1_TASKS, BrowserTest
from common import AWKWARD_SITES, CAPTURES, as_shown, wait_for, write_job, write_run


class PageTest(BrowserTest):
    def test_a_healthy_run_has_its_headroom_and_charts_of_the_pools_in_use(self):
        self.open(write_run(self.folder / "run.jsonl", [("a.cpp:1", 5), ("b.cpp:2", 9)], 16384))
        self.assertEqual(self.find(".badge").text, "FINISHED")
        self.assertIn("99% headroom", self.find(".headroom h2").text)
        self.assertIn("ring_task_window=[64, 64, 64, 64]", self.find(".headroom pre").text)
        self.assertIn("only for those inputs", self.find(".headroom").text)
        self.assertIn("b.cpp:2", self.find(".dominant").text)
        self.assertEqual(self.texts("figcaption b"), ["ring 1 heap", "ring 1 tasks"])
        self.assertIn("not drawn: tensormap, ring 1 deps", self.find(".charts + p").text)
        self.assertEqual(self.find(f"{RING_1_TASKS} .scale").text,
                         "The top is only 0.05% of the capacity.")

    def test_a_growing_peak_is_a_warning_under_the_verdict(self):
        for run in range(8):
            write_run(self.folder / f"job/rank0/d{run}/scope_stats/scope_stats.jsonl",
                      [("a.cpp:1", 10 + 5 * run)])
        self.open(self.folder / "job")
        self.assertEqual(self.find(".headroom.warn h2").text,
                         "ring 1 tasks grows by 5 a run: full in about 16 runs")

    def test_the_blamed_chart_follows_the_verdict_and_has_the_logs_level(self):
        self.open(CAPTURES / "root-pins-heap", status=1)
        self.assertEqual(self.find(".verdict + * .lead figcaption b").text, "ring 0 heap")
        self.assertLess(self.box(".lead")["top"], 700)
        self.assertEqual(self.find(".verdict .scopes > a").get_dom_attribute("href"),
                         "#" + self.find(".lead").get_dom_attribute("id"))
        self.assertEqual(self.find(".lead .other").text, "3.8 MiB at the failure, from the log")
        self.assertRegex(self.find(".peaks tbody tr").text, r"ring 0 heap\s+94%")

    def test_only_the_blamed_site_is_bold(self):
        self.open(CAPTURES / "tensor-wait", status=1)
        bold = [site.text for site in self.find_all("code")
                if int(site.value_of_css_property("font-weight")) > 500]
        self.assertEqual(bold, ["decoder_orch.cpp:39"])
        self.assertRegex(self.find(".dominant").text, "decoder_orch.cpp:51.*does not blame it")

    def test_passing_the_limit_is_the_headline(self):
        self.open("--fail-over", "50", write_run(self.folder / "run.jsonl", [("a.cpp:1", 100)]),
                  status=1)
        self.assertEqual(self.texts(".badge"), ["OVER LIMIT"])
        self.assertEqual(self.find(".verdict.crit h2").text,
                         "ring 1 tasks reached 78.7%, over the limit of 50%")
        self.assertEqual(self.find(".lead figcaption b").text, "ring 1 tasks")

        self.open("--fail-over", "9", write_job(self.folder / "job"), status=1)
        self.assertEqual(self.find(".verdict.crit h2").text, "3 of 6 runs passed the limit of 9%")
        self.assertEqual(self.texts("summary .badge"), ["OVER LIMIT"] * 3 + ["FINISHED"] * 3)

    def test_a_pool_that_drains_in_every_scope_is_not_a_block(self):
        self.open(write_run(self.folder / "run.jsonl", [("a.cpp:1", 50)] * 20000))
        sizes = {name: self.box(f"{RING_1_TASKS} {name}") for name in ("> svg", ".area", ".swings")}
        self.assertLess(sizes[".area"]["height"], 1)
        self.assertGreater(sizes[".swings"]["height"], sizes["> svg"]["height"] / 3)
        self.assertGreater(sizes[".swings"]["width"], sizes["> svg"]["width"] * 0.9)
        self.assertIn("Fills and drains 19,999 times", self.find(f"{RING_1_TASKS} .notes").text)

    def test_the_line_breaks_where_records_may_be_missing(self):
        for loss in ({"dropped": 512}, {"lost": 512}):
            self.open(write_run(self.folder / "run.jsonl",
                                [("a.cpp:1", 100)] * 255 + [("b.cpp:2", 10)] * 200, **loss), status=1)
            frame, gap = self.box(f"{RING_1_TASKS} > svg"), self.box(f"{RING_1_TASKS} path.gap")
            self.assertAlmostEqual((gap["x"] + gap["width"] / 2 - frame["x"]) / frame["width"],
                                   512 / 912, delta=0.01)
            line = self.find(f"{RING_1_TASKS} path.level").get_dom_attribute("d")
            self.assertNotRegex(line, r"v\d\d")
            self.assertIn("records may be missing", self.find(".legend").text)

    def test_every_link_leads_somewhere_and_the_terms_are_explained(self):
        self.open(CAPTURES, status=1)
        self.assertEqual(self.browser.execute_script(
            "return [...document.links].map((link) => link.hash.slice(1))"
            ".filter((id) => document.querySelectorAll(`#${id}`).length !== 1)"), [])
        terms = re.findall(r"\w+", " ".join(self.texts(".guide dt")).lower())
        self.assertLessEqual({"dropped", "lost", "head", "tail", "tensormap"}, set(terms))

    def test_failures_come_first_under_short_names(self):
        self.open(write_job(self.folder / "job", failed=(2, 1)), status=1)
        self.assertIn("rank 2 failed", self.find(".verdict h2").text)
        self.assertEqual(self.texts(".sources tbody th"), ["rank2", "rank0", "rank1"])
        self.assertEqual(self.texts("details[open] summary .source"), ["rank2, d1"])
        self.assertEqual(self.find("body").text.count(str(self.folder)), 1)

    def test_a_link_unfolds_its_run_and_another_leads_back(self):
        self.open(write_job(self.folder / "job", failed=(1, 1)), status=1)
        self.find(".sources tbody tr:last-child th a").click()
        self.assertEqual(self.texts("details[open] summary .source"), ["rank1, d1", "rank2, d1"])
        self.assertEqual(self.hover("#run6-ring1-tasks circle.peak")[2], "r2.cpp:1")
        self.bring_into_view("#run6 .back a").click()
        self.assertLess(abs(self.box("#list")["top"]), 50)

        for target in ("#run1", "#run3-ring1-heap"):
            self.browser.get(self.page.as_uri() + target)
            wait_for("the run to unfold", lambda: self.find_all(f"[open]{target}, [open] {target}"))
            self.assertTrue(0 <= self.box(target)["top"] < 100)

    def test_awkward_names_stay_text(self):
        scopes = [(site, 100 - i) for i, site in enumerate(AWKWARD_SITES)]
        self.open(write_run(self.folder / "<img src=y>.jsonl", scopes, closed=False), status=1)
        self.assertIn("<img src=y>.jsonl", self.browser.title)
        self.assertIn(AWKWARD_SITES[0], self.find(".peaks").text)
        self.bring_into_view(RING_1_TASKS).send_keys("p")
        for site in AWKWARD_SITES:
            self.assertEqual(self.tooltip()[2], as_shown(site))
            self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual((len(self.find_all("img")), len(self.find_all("script"))), (0, 1))

    def test_follows_light_and_dark(self):
        def brightness(style):
            colour = self.find("body").value_of_css_property(style)
            return sum(map(int, colour.split("(")[1].split(",")[:3])) / 3

        self.open(write_run(self.folder / "run.jsonl", [("a:1", 5)]))
        for scheme, sign in (("dark", -1), ("light", 1)):
            self.emulate("setEmulatedMedia",
                         {"features": [{"name": "prefers-color-scheme", "value": scheme}]}, {})
            self.assertGreater(sign * (brightness("background-color") - brightness("color")), 150)
