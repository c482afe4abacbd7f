"""The exports, read by parsers that are not ours."""

import csv
import io
import json

from common import AWKWARD_SITES, TestInFolder, as_shown, scopetop, write_run


class ReadersTest(TestInFolder):
    def export(self, to):
        run = write_run(self.folder / '=odd,"name.jsonl', [(site, 7) for site in AWKWARD_SITES])
        return scopetop("export", "--to", to, run)

    def test_csv_keeps_its_shape_and_has_no_formula(self):
        rows = list(csv.DictReader(io.StringIO(self.export("csv")), strict=True))
        self.assertEqual([row["record"] for row in rows], [str(i) for i in range(12)])
        ends = rows[2:-1:2]
        self.assertEqual([row["site"] for row in ends],
                         ["'=1+1" if site == "=1+1" else as_shown(site) for site in AWKWARD_SITES])
        self.assertEqual({(row["task_window"], row["heap"]) for row in ends}, {("7", "7168")})
        self.assertFalse([cell for row in rows for cell in row.values() if cell.startswith("=")])

    def test_jsonl_is_strict_json(self):
        records = [json.loads(line) for line in self.export("jsonl").splitlines()[1:]]
        self.assertEqual([record["site"] for record in records[2:-1:2]],
                         [as_shown(site) for site in AWKWARD_SITES])

    def test_trace_is_strict_json(self):
        events = json.loads(self.export("trace"))["traceEvents"]
        self.assertEqual([event["name"] for event in events if event["ph"] == "B"],
                         ["root"] + [as_shown(site) for site in AWKWARD_SITES])
