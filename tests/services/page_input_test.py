"""The HTML report's charts, by mouse, keyboard and touch."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from browser import RING_1_TASKS, BrowserTest
from common import CAPTURES, write_job, write_run, write_timed_log

SPIKE = ["120, 94.4% full", "record 24,692", "spike.cpp:9"]
ONE_SLOW_RUN = [30] * 29 + [4000] + [31] * 10
THREE_SCOPES = [("a:1", 5), ("b:2", 9), ("c:3", 7)]


class MouseTest(BrowserTest):
    def test_hover_finds_a_spike_of_one_record(self):
        self.open_spike()
        self.assertEqual(self.hover(f"{RING_1_TASKS} circle.peak")[:3], SPIKE)
        self.assertEqual(self.hover(f"{RING_1_TASKS} > svg")[2], "steady.cpp:1")
        self.assertEqual(self.hover(".legend"), [""])

    def test_the_peak_outlives_the_history_limit(self):
        self.open_spike("--history", "1")
        self.assertEqual(self.hover(f"{RING_1_TASKS} circle.peak")[:3], SPIKE)
        self.assertIn("not kept", self.hover(f"{RING_1_TASKS} > svg")[2])

    def test_a_click_enlarges_and_a_drag_or_the_wheel_zooms(self):
        self.open_spike()
        chart = self.bring_into_view(RING_1_TASKS)
        chart.click()
        large = self.find("dialog[open] .chart > svg")
        self.assertGreater(large.size["width"], 2 * chart.size["width"])
        self.assertEqual(self.hover("dialog circle.peak")[:3], SPIKE)

        ActionChains(self.browser, duration=0).click_and_hold(large).move_by_offset(
            large.size["width"] // 4, 0).release().perform()
        first, last = self.records_shown()
        self.assertAlmostEqual(first, 20000, delta=100)
        self.assertAlmostEqual(last, 30000, delta=100)
        self.assertEqual(self.hover("dialog circle.peak")[:3], SPIKE)

        ActionChains(self.browser).scroll_from_origin(ScrollOrigin.from_element(large), 0, -99).perform()
        self.next_frame()
        self.assertTrue(first < self.records_shown()[0] < 25000 < self.records_shown()[1] < last)
        self.find("dialog button:not([type])").click()
        self.assertFalse(large.is_displayed())

    def test_the_script_draws_what_the_page_came_with(self):
        self.open(CAPTURES, status=1)
        pairs = self.browser.execute_script("""
            const look = (figure) => [...figure.querySelectorAll("path:not(.gap), .scale, .blind, .records")]
              .map((part) => part.getAttribute("d") ?? part.textContent);
            return [...document.querySelectorAll(".chart")].map((figure) => {
              const before = look(figure);
              drawChart(figure, stateOf(figure).chart, stateOf(figure).view);
              return [figure.id, before, look(figure)];
            });""")
        self.assertGreater(len(pairs), 100)
        for name, before, after in pairs:
            self.assertEqual(before, after, name)


class KeyboardTest(BrowserTest):
    def tab_to(self, selector):
        wanted = self.find(selector)
        for _ in range(80):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element == wanted:
                return wanted
        self.fail(f"Tab never reached {selector}")

    def test_tab_shows_the_peak_and_arrows_step(self):
        self.open(write_run(self.folder / "run.jsonl", THREE_SCOPES))
        chart = self.tab_to(RING_1_TASKS)
        self.assertEqual(self.tooltip(), ["9, 7% full", "record 4", "b:2", "this scope allocated 9"])
        self.press(Keys.ENTER)
        self.assertEqual(self.find("dialog[open] figcaption b").text, "ring 1 tasks")
        for keys, record in ((Keys.RIGHT * 2, 6), (Keys.HOME, 1), ("p", 4), (Keys.END, 6)):
            self.press(keys)
            self.assertEqual(self.tooltip()[1], f"record {record}")
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find_all("dialog[open]"))
        self.assertEqual(self.browser.switch_to.active_element, chart)

    def test_keys_zoom_down_to_single_records_and_the_view_follows_the_cursor(self):
        self.open_spike()
        self.tab_to(RING_1_TASKS)
        self.press(Keys.ENTER, "+" * 8)
        first, last = self.records_shown()
        self.assertTrue(first <= 24692 <= last == first + 7)
        self.press(Keys.RIGHT)
        self.assertEqual(self.tooltip(), ["0, 0% full", "record 24,693", "steady.cpp:1"])

        self.press(Keys.END)
        self.assertEqual(self.records_shown(), (39994, 40001))
        self.assertEqual(self.find("dialog .scale").text, "The top is only 4.7% of the capacity.")
        self.press("s", Keys.PAGE_UP)
        self.assertEqual(self.find("dialog .scale").text, "The top is the capacity.")
        self.assertEqual(self.records_shown(), (39990, 39997))
        self.press("0")
        self.assertEqual(self.records_shown(), (0, 40001))

    def test_h_goes_to_the_holder(self):
        self.open(CAPTURES / "slow-kernel-blocks-ring", status=1)
        self.tab_to(".lead")
        self.press("h")
        self.assertEqual(self.tooltip()[1:], ["record 381", "decoder_orch.cpp:39"])

    def test_arrows_read_the_times_of_runs_and_enter_goes_to_one(self):
        self.open(write_timed_log(self.folder / "run.log", ONE_SLOW_RUN))
        self.tab_to(".bars")
        self.press(Keys.END)
        self.assertEqual(self.tooltip(), ["run 40: 31 ms"])
        self.press(Keys.LEFT * 10)
        self.assertEqual(self.tooltip(), ["run 30: 4.0 s"])
        self.press(Keys.ENTER)
        self.assertIn("run 30", self.find(":target summary").text)

    def test_a_run_is_reached_and_left_by_keys(self):
        self.open(write_job(self.folder / "job", failed=(1, 1)), status=1)
        self.tab_to(".sources tbody tr:last-child th a")
        self.press(Keys.ENTER)
        self.tab_to("#run6 .back a")
        self.press(Keys.ENTER)
        self.assertLess(abs(self.box("#list")["top"]), 50)


class TouchTest(BrowserTest):
    def setUp(self):
        super().setUp()
        phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        self.emulate("setDeviceMetricsOverride", phone, phone)
        self.emulate("setTouchEmulationEnabled", {"enabled": True}, {"enabled": False})

    def touch(self, selector, *moments):
        """At each moment, each finger is at some share of the element's width."""
        self.bring_into_view(selector)
        box = self.box(selector)
        for i, fingers in enumerate(moments + ([],)):
            kind = "touchEnd" if not fingers else "touchMove" if i else "touchStart"
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [
                {"id": finger, "x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
                for finger, share in enumerate(fingers)]})
            self.next_frame()

    def test_a_tap_gives_the_value_there_and_it_stays(self):
        self.open(write_run(self.folder / "run.jsonl", THREE_SCOPES))
        for record, level, site in ((2, 5, "a:1"), (6, 7, "c:3"), (3, 0, "b:2")):
            self.touch(f"{RING_1_TASKS} > svg", [(record + 0.5) / 8])
            self.assertEqual([self.tooltip()[0].split(",")[0], *self.tooltip()[1:3]],
                             [str(level), f"record {record}", site])
            tooltip = self.box(".tooltip")
            self.assertTrue(0 <= tooltip["left"] and tooltip["right"] <= 390)
            self.assertLess(tooltip["bottom"], self.box(f"{RING_1_TASKS} > svg")["top"])
        self.assertFalse(self.find_all("dialog[open]"))
        self.touch(".guide", [0.5])
        self.assertEqual(self.tooltip(), [""])

    def test_a_tap_on_a_runs_bar_gives_its_time(self):
        self.open(write_timed_log(self.folder / "run.log", ONE_SLOW_RUN))
        self.touch(".bars .warn", [0.5])
        self.assertEqual(self.tooltip(), ["run 30: 4.0 s"])
        self.assertFalse(self.find_all(":target"))

    def test_a_finger_slides_along_the_records(self):
        self.open(write_run(self.folder / "run.jsonl", THREE_SCOPES))
        self.touch(f"{RING_1_TASKS} > svg", [0.2], [0.4], [0.6], [6.5 / 8])
        self.assertEqual(self.tooltip()[1], "record 6")

    def test_a_pinch_and_the_buttons_zoom(self):
        self.open_spike()
        self.touch(f"{RING_1_TASKS} button", [0.5])
        self.touch("dialog .chart > svg", [0.55, 0.65], [0.4, 0.75], [0.1, 0.9])
        first, last = self.records_shown()
        self.assertAlmostEqual(first, 21500, delta=200)
        self.assertAlmostEqual(last, 26500, delta=200)
        self.touch("dialog circle.peak", [0.5])
        self.assertEqual(self.tooltip()[:3], SPIKE)
        self.touch("dialog button", [0.5])
        self.assertLess(self.records_shown()[1] - self.records_shown()[0], (last - first) / 3)
        self.assertEqual(self.tooltip()[:3], SPIKE)

    def test_nothing_is_wider_than_a_phone(self):
        self.open(CAPTURES, status=1)
        self.assertEqual(self.browser.execute_script(
            "for (const run of document.querySelectorAll('details')) run.open = true;"
            "return document.documentElement.scrollWidth"), 390)
