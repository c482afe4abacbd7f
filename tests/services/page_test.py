"""The HTML report, driven in headless Chromium."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from common import AWKWARD_SITES, TestInFolder, as_shown, scopetop, wait_for, write_run

RING_1_TASKS = ".chart[data-resource=task_window] ~ .chart[data-resource=task_window]"


def start_browser():
    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert all(programs), "these tests need chromium and chromedriver in PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
             "disable-background-networking", "disable-component-update", "window-size=1280,900",
             "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in flags + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(programs[1]), options=options)


class PageTest(TestInFolder):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments, status=0):
        self.page = self.folder / "report.html"
        scopetop("report", "--html", "-o", self.page, *arguments, status=status)
        self.browser.get_log("performance")
        self.browser.get(self.page.as_uri())

    def open_spike(self, *arguments):
        """One record in 40,002 stands out: far too few for a pixel of its own."""
        scopes = [("steady.cpp:1", 2 + i % 5) for i in range(20000)]
        scopes[12345] = ("spike.cpp:9", 120)
        self.open(*arguments, write_run(self.folder / "run.jsonl", scopes))

    def tearDown(self):
        """After every test: the console is empty, and nothing but the page was fetched."""
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"]
                  for entry in self.browser.get_log("performance")]
        fetched = {event["params"]["request"]["url"] for event in events
                   if event["method"] == "Network.requestWillBeSent"}
        self.assertEqual(fetched - {"data:,"}, {self.page.as_uri()})

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def bring_into_view(self, element):
        """Returns after the scroll event, which would hide a tooltip."""
        self.browser.execute_async_script(
            "arguments[0].scrollIntoView({block: 'center'});"
            "requestAnimationFrame(() => requestAnimationFrame(arguments[1]));", element)
        return element

    def hover(self, element):
        ActionChains(self.browser, duration=0).move_to_element(element).perform()
        return self.tooltip()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tooltip(self):
        return self.find(".tooltip").text.split("\n")

    def test_opens_with_the_verdict_and_charts_every_pool(self):
        self.open(write_run(self.folder / "run.jsonl", [("a.cpp:1", 5), ("b.cpp:2", 9)]))
        self.assertIn("finished", self.find("main > :first-child").text)
        self.assertIn("b.cpp:2", self.find(".dominant").text)
        self.assertEqual([name.text for name in self.find_all(".chart figcaption b")],
                         [f"ring {ring} {name}" for ring in (0, 1)
                          for name in ("tasks", "heap", "deps")] + ["tensormap"])
        for chart in self.find_all(".chart"):
            for part in (".levels text", ".records text", "circle.peak", "path.level"):
                self.assertTrue(chart.find_elements(By.CSS_SELECTOR, part), part)

    def test_hover_finds_a_spike_of_one_record(self):
        self.open_spike()
        peak = self.bring_into_view(self.find(f"{RING_1_TASKS} circle.peak"))
        self.assertEqual(self.hover(peak)[:3], ["120, 94.4% full", "record 24,692", "spike.cpp:9"])
        self.assertEqual(self.hover(self.find(f"{RING_1_TASKS} > svg"))[2], "steady.cpp:1")
        self.assertEqual(self.hover(self.find(".legend")), [""])

    def test_the_peak_outlives_the_history_limit(self):
        self.open_spike("--history", "1")
        peak = self.bring_into_view(self.find(f"{RING_1_TASKS} circle.peak"))
        self.assertEqual(self.hover(peak)[:3], ["120, 94.4% full", "record 24,692", "spike.cpp:9"])
        self.assertIn("not kept", self.hover(self.find(f"{RING_1_TASKS} > svg"))[2])

    def test_a_click_enlarges(self):
        self.open_spike()
        chart = self.bring_into_view(self.find(RING_1_TASKS))
        chart.click()
        large = self.find("dialog[open] .chart")
        self.assertGreater(large.size["width"], 2 * chart.size["width"])
        self.assertEqual(self.hover(self.find("dialog .chart > svg"))[2], "steady.cpp:1")
        self.assertEqual(self.hover(self.find("dialog circle.peak"))[1], "record 24,692")
        self.find("dialog button").click()
        self.assertFalse(large.is_displayed())

    def test_the_keyboard_enlarges_and_steps(self):
        self.open(write_run(self.folder / "run.jsonl", [("a:1", 5), ("b:2", 9), ("c:3", 7)]))
        chart = self.bring_into_view(self.find(RING_1_TASKS))
        for _ in range(20):
            if self.browser.switch_to.active_element != chart:
                self.press(Keys.TAB)
        self.bring_into_view(chart)
        self.press(Keys.ENTER)
        self.assertEqual(self.find("dialog[open] figcaption b").text, "ring 1 tasks")
        self.assertEqual(self.tooltip()[:3], ["9, 7% full", "record 4", "b:2"])
        self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.tooltip()[:3], ["7, 5.5% full", "record 6", "c:3"])
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find_all("dialog[open]"))
        self.assertEqual(self.browser.switch_to.active_element, chart)

    def test_awkward_names_stay_text(self):
        scopes = [(site, 100 - i) for i, site in enumerate(AWKWARD_SITES)]
        self.open(write_run(self.folder / "<img src=y>.jsonl", scopes, closed=False), status=1)
        self.assertIn("<img src=y>.jsonl", self.browser.title)
        self.assertIn(AWKWARD_SITES[0], self.find(".peaks").text)
        self.bring_into_view(self.find(RING_1_TASKS)).click()
        for site in AWKWARD_SITES:
            self.assertEqual(self.tooltip()[2], as_shown(site))
            self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual((len(self.find_all("img")), len(self.find_all("script"))), (0, 1))

    def test_several_ranks_open_with_the_failed_one(self):
        for rank in range(3):
            for run in range(2):
                path = self.folder / f"job/rank{rank}/d{run}/scope_stats/scope_stats.jsonl"
                write_run(path, [(f"r{rank}.cpp:{run}", 10 + run)], closed=(rank, run) != (1, 1))
        self.open(self.folder / "job", status=1)
        self.assertEqual(self.find(".verdict h2").text, "1 of 6 runs failed")
        self.assertIn("rank1, d1", self.find("details[open] summary").text)

        self.find(".sources tbody tr:last-child th a").click()
        opened = wait_for("the run to open", lambda: self.find_all("details[open]")[1:])[0]
        self.assertIn("rank2, d1", opened.text)
        peak = opened.find_element(By.CSS_SELECTOR, f"{RING_1_TASKS} circle.peak")
        self.assertEqual(self.hover(self.bring_into_view(peak))[2], "r2.cpp:1")

    def test_follows_light_and_dark(self):
        def brightness(style):
            colour = self.find("body").value_of_css_property(style)
            return sum(map(int, colour.split("(")[1].split(",")[:3])) / 3

        self.open(write_run(self.folder / "run.jsonl", [("a:1", 5)]))
        for scheme, sign in (("dark", -1), ("light", 1)):
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": scheme}]})
            self.assertGreater(sign * (brightness("background-color") - brightness("color")), 150)
