"""Headless Chromium on an HTML report: what the page's tests share."""

import json
import os
import pathlib
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from common import TestInFolder, scopetop, write_run

RING_1_TASKS = "#run1-ring1-tasks"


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
    browser = webdriver.Chrome(service=Service(programs[1]), options=options)
    browser.set_script_timeout(600)
    return browser


class BrowserTest(TestInFolder):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments, status=0):
        assert any(isinstance(argument, pathlib.Path) for argument in arguments), \
            "with no path, scopetop would report on whatever jobs run on this machine"
        self.page = self.folder / "report.html"
        scopetop("report", "--html", "-o", self.page, *arguments, status=status)
        self.browser.get_log("performance")
        self.browser.get(self.page.as_uri())

    def open_spike(self, *arguments):
        """Record 24,692 of 40,002 stands out: far too little for a pixel of its own."""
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

    def emulate(self, command, settings, undo):
        self.browser.execute_cdp_cmd(f"Emulation.{command}", settings)
        self.addCleanup(self.browser.execute_cdp_cmd, f"Emulation.{command}", undo)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.find_all(selector)]

    def box(self, selector):
        """Where it is in the window."""
        return self.browser.execute_script(
            "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def next_frame(self):
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def bring_into_view(self, selector):
        element = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element)
        self.next_frame()
        return element

    def hover(self, selector):
        ActionChains(self.browser, duration=0).move_to_element(self.bring_into_view(selector)).perform()
        return self.tooltip()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tooltip(self):
        return self.find(".tooltip").text.split("\n")

    def records_shown(self):
        """The first and last record in the enlarged chart."""
        words = self.find("dialog output").text.replace(",", "").split()
        return int(words[1]), int(words[3])
