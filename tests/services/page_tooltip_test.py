"""Holds every tooltip of a page to the records, which this file reads for itself."""

import collections
import gzip
import json
import random
import re

from selenium.webdriver import ActionChains

from browser import BrowserTest
from common import CAPTURES, scopetop, write_lines

Sample = collections.namedtuple("Sample", "level site allocation")
KEYS = {"tasks": "task_window", "heap": "heap", "deps": "dep_pool"}

READ_EVERY_TOOLTIP = """
    const tooltip = document.querySelector(".tooltip");
    document.body.hidden = true;  // saves laying out the page for each one
    const charts = [...document.querySelectorAll(".chart")].map((chart) => {
      const press = (key) => chart.dispatchEvent(new KeyboardEvent("keydown", { key }));
      const texts = [];
      for (press("Home"); tooltip.textContent !== texts.at(-1); press("ArrowRight")) {
        texts.push(tooltip.textContent);
      }
      return [chart.closest("details")?.querySelector("summary .source").textContent,
              chart.querySelector("b").textContent, texts];
    });
    document.body.hidden = false;
    return charts;"""


def samples_in(path):
    """Gives {pool: {record: Sample}}."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    header, *records = map(json.loads, text.splitlines())
    whole = header["total"] == len(records)
    pools = collections.defaultdict(dict)
    begun = {}
    for number, record in enumerate(records):
        site = record["site"].replace("(unknown):0", "root")
        if number % 512 == 0 and not whole:
            begun.clear()
        begin = begun.pop(record["depth"], None) if record["phase"] == "end" else None
        if record["phase"] == "begin":
            begun[record["depth"]] = record
        pools["tensormap"][number] = Sample(record["tensormap"], site, None)
        for name, key in KEYS.items():
            head = record[f"{key}_end"]
            level = min(head - record[f"{key}_start"], header[f"{key}_max"][record["ring"]])
            pools[f"ring {record['ring']} {name}"][number] = Sample(
                level, site, head - begin[f"{key}_end"] if begin else None)
    return pools


def number_in(text):
    """ "1.5 KiB (1,536 B)" and "1,536" are both 1536."""
    return int(re.search(r"\d[\d,]*", text.split("iB (")[-1])[0].replace(",", ""))


def write_random_run(path, layers, dropped=0):
    """Small and large scopes share a ring, so a step's peak is often not its largest scope."""
    chance = random.Random(layers)
    heads, tails, records = [0] * 4, [0] * 4, []

    def scope(site, depth, tasks, inner=()):
        def note(phase):
            tails[depth] = chance.randint(tails[depth], heads[depth]) if depth > 1 else 0
            records.append({"site": site, "phase": phase, "depth": depth, "ring": depth,
                            "task_window_start": tails[depth], "task_window_end": heads[depth],
                            "heap_start": 3000 * tails[depth], "heap_end": 3000 * heads[depth],
                            "dep_pool_start": 1, "dep_pool_end": 1,
                            "tensormap": chance.randrange(500)})
        note("begin")
        heads[depth] += tasks
        for each in inner:
            scope(*each)
        note("end")

    def layer():
        tiles = [(f"tile.cpp:{size}", 3, size) for size in chance.choices([1, 4, 30], k=6)]
        return "layer.cpp:1", 1, 1, [("head.cpp:2", 2, 2, tiles), ("mlp.cpp:3", 2, chance.randrange(90))]

    scope("(unknown):0", 0, 0, [layer() for _ in range(layers)])
    del records[1024:1024 + dropped]
    return write_lines(path, records, window=16384, heap=1 << 30, dropped=dropped)


class TooltipTest(BrowserTest):
    def check(self, samples, text):
        """Returns the records that the tooltip stands for."""
        level, record, site, *rest = text.split("\n")
        record = number_in(record)
        own = next((number_in(line) for line in rest if line.startswith("this scope")), None)
        self.assertEqual(Sample(number_in(level), site, own), samples[record], text)

        among = re.search(r"highest of records (\S+) to (\S+); the lowest is (.*)", text)
        first, last = map(number_in, among.groups()[:2]) if among else (record, record)
        covered = [number for number in range(first, last + 1) if number in samples]
        levels = [samples[number].level for number in covered]
        self.assertEqual((min(levels), max(levels)),
                         (number_in(among[3] if among else level), number_in(level)), text)

        largest = max(samples[number].allocation or 0 for number in covered)
        other = re.search(r"largest scope among them: (.*), by (.*) at record (\S+)", text)
        self.assertEqual(number_in(other[1]) if other else own or 0, largest, text)
        if other:
            self.assertEqual(samples[number_in(other[3])][1:], (other[2], largest), text)
        return covered

    def check_page(self, file_of_run):
        """Each of a pool's records is in just one tooltip. Returns all their text."""
        charts = self.browser.execute_script(READ_EVERY_TOOLTIP)
        pools = {run: samples_in(file_of_run(run)) for run in {chart[0] for chart in charts}}
        for run, pool, texts in charts:
            samples = pools[run][pool]
            self.assertEqual([number for text in texts for number in self.check(samples, text)],
                             list(samples), (run, pool))
        return [text for _, _, texts in charts for text in texts]

    def test_the_runtimes_own_runs_on_one_page(self):
        self.open(CAPTURES, status=1)
        texts = self.check_page(lambda run: CAPTURES / run / "scope_stats/scope_stats.jsonl.gz")
        self.assertGreater(len(texts), 10000)

    def test_a_long_run_whose_steps_hold_many_records(self):
        path = write_random_run(self.folder / "run.jsonl", 1500)
        self.open(path)
        texts = self.check_page(lambda run: path)
        self.assertGreater(sum("largest scope" in text for text in texts), 100)

        # The pointer gives the record that it is on, and none that the keys don't.
        chart = self.bring_into_view("#run1-ring3-heap > svg")
        width = self.box("#run1-ring3-heap > svg")["width"]
        for offset in range(-120, 121, 20):
            ActionChains(self.browser, duration=0).move_to_element_with_offset(chart, offset, 0).perform()
            self.assertIn("\n".join(self.tooltip()), texts)
            self.assertAlmostEqual(number_in(self.tooltip()[1]) / 27002 * width, width / 2 + offset,
                                   delta=5)

    def test_a_run_with_dropped_records(self):
        path = write_random_run(self.folder / "run.jsonl", 150, dropped=512)
        self.open(path, status=1)
        warned = {number_in(text.split("\n")[1]) for text in self.check_page(lambda run: path)
                  if "may be missing" in text}
        self.assertLessEqual({512, 1024, 1536, 2048}, warned)
        self.assertEqual({record for record in warned if record < 512 or record % 512 > 18}, set())

    def test_a_million_records_take_under_a_megabyte_and_keep_their_peaks(self):
        path = write_random_run(self.folder / "run.jsonl", 55556)
        self.open(path)
        self.assertLess(self.page.stat().st_size, 1_000_000)
        run, = json.loads(scopetop("report", "--json", path))["runs"]
        self.assertGreater(run["records"], 1_000_000)
        peak, = [row for row in run["peaks"] if (row["resource"], row["ring"]) == ("heap", 3)]
        level, record, site, *_ = self.hover("#run1-ring3-heap circle.peak")
        self.assertEqual((number_in(level), number_in(record), site),
                         (peak["peak"], peak["record"], peak["site"]))
