"""The HTML report on A4 paper: Chromium prints it, and pdftotext reads it back."""

import base64
import json
import subprocess

from browser import BrowserTest
from common import CAPTURES, scopetop, write_run


def squeezed(text):
    """Lines may break anywhere on paper, and pdftotext may join a hyphenated word."""
    return "".join(text.replace("-", "").split())


class PrintTest(BrowserTest):
    def printed(self):
        pdf = self.browser.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})
        return subprocess.run(["pdftotext", "-raw", "-", "-"], input=base64.b64decode(pdf["data"]),
                              capture_output=True, check=True).stdout.decode()

    def check_tables(self, text):
        rows = self.browser.execute_script(
            "return [...document.querySelectorAll('tr')].map((row) => row.textContent)")
        self.assertGreater(len(rows), 5)
        self.assertEqual([row for row in rows if squeezed(row) not in squeezed(text)], [])

    def test_the_peaks_keep_every_column_beside_a_long_site(self):
        site = "a_very_long_orchestration_name.cpp:123456"
        self.open(write_run(self.folder / "run.jsonl", [(site, 100)]))
        text = self.printed()
        self.assertIn("High water Live at exit Scope alloc", " ".join(text.split()))
        self.check_tables(text)
        self.assertNotIn("Zoom", text)

    def test_every_run_is_unfolded_and_no_summary_is_cut(self):
        self.open(CAPTURES, status=1)
        text = self.printed()
        self.assertEqual(text.count("confidence:"), len(self.find_all("details")))
        self.assertEqual(len(self.find_all("details[open]")), 1)
        self.check_tables(text)
        for run in json.loads(scopetop("report", "--json", CAPTURES, status=1))["runs"]:
            if run["verdict"]["kind"] != "finished":
                self.assertGreaterEqual(squeezed(text).count(squeezed(run["verdict"]["summary"])), 2)

    def test_it_prints_whole_with_scripts_blocked(self):
        self.emulate("setScriptExecutionDisabled", {"value": True}, {"value": False})
        self.open(CAPTURES / "tensor-wait", CAPTURES / "heap-wraps", status=1)
        text = self.printed()
        self.assertEqual(text.count("confidence:"), 2)
        self.assertIn("The top is the capacity", text)
