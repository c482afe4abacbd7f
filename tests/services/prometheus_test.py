"""`scopetop serve` on the stand-in, with the real promtool and Prometheus on loopback."""

import json
import re
import shutil
import subprocess
import urllib.request

from common import BUILD, PATIENCE, SCOPETOP, SOURCE, TestInFolder, wait_for

EXAMPLES = SOURCE / "examples" / "prometheus"


def get(address, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}{path}", timeout=PATIENCE) as reply:
        return reply.read().decode()


def sample(metrics, series):
    found = re.search(f"^{re.escape(series)} (.*)$", metrics, re.MULTILINE)
    return float(found[1]) if found else None


class PrometheusTest(TestInFolder):
    def start(self, name, *command):
        """Returns the process, and a function that waits for a pattern in its output."""
        log = self.folder / f"{name}.log"
        with open(log, "wb") as out:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=out,
                                       bufsize=0, cwd=self.folder)
        self.addCleanup(process.wait)
        self.addCleanup(process.stdin.close)
        self.addCleanup(process.kill)

        def look(pattern):
            found = re.search(pattern, log.read_text())
            assert found or process.poll() is None, f"{name} has ended: {log.read_text()}"
            return found

        return process, lambda pattern: wait_for(f"{name} to say {pattern}", lambda: look(pattern))

    def serve_standin(self, *options):
        """Starts both, and lets the stand-in go once scopetop has found it."""
        self.job, self.job_says = self.start(
            "standin", BUILD / "tests/standin/standin", "--directory", self.folder, "--wait",
            "--hold", *options)
        self.job_says("ready")
        self.server, says = self.start("scopetop", SCOPETOP, "serve", "-p", str(self.job.pid),
                                       "--listen", "127.0.0.1:0")
        self.address = says(r"http://(127\.0\.0\.1:\d+)/metrics")[1]
        self.await_sample('scopetop_runs_active{device="0"}', 0)
        self.job.stdin.write(b"\n")

    def await_sample(self, series, value):
        def look():
            metrics = get(self.address, "/metrics")
            return sample(metrics, series) == value and metrics

        return wait_for(f"{series} to be {value}", look)

    def start_prometheus(self):
        """With the shipped rules and configuration, only faster."""
        shutil.copy(EXAMPLES / "alerts.yml", self.folder)
        configuration = (EXAMPLES / "prometheus.yml").read_text()
        self.assertIn("127.0.0.1:9753", configuration)
        (self.folder / "prometheus.yml").write_text(re.sub(
            r"_interval: \w+", "_interval: 1s", configuration.replace("127.0.0.1:9753", self.address)))
        _, says = self.start("prometheus", "prometheus", "--config.file=prometheus.yml",
                             "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0")
        self.prometheus = says(r'Listening on" address=(127\.0\.0\.1:\d+)')[1]
        says("ready to receive web requests")

    def firing(self):
        alerts = json.loads(get(self.prometheus, "/api/v1/alerts"))["data"]["alerts"]
        return [alert["labels"] for alert in alerts if alert["state"] == "firing"]

    def promtool(self, *arguments, **options):
        done = subprocess.run(["promtool", *arguments], capture_output=True, text=True,
                              cwd=EXAMPLES, timeout=PATIENCE, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_examples_pass_promtool(self):
        self.promtool("check", "config", "prometheus.yml")
        self.promtool("test", "rules", "alerts_test.yml")

    def test_the_metrics_pass_promtool_and_cover_the_rules(self):
        self.serve_standin("--stall-at", "700")
        metrics = self.await_sample(
            'scopetop_records_collected_total{device="0",collector="scope_stats"}', 700)
        self.promtool("check", "metrics", input=metrics)

        served = set(re.findall(r"^# TYPE (\w+)", metrics, re.MULTILINE))
        for page, must_name_all in ((EXAMPLES / "alerts.yml", False),
                                    (SOURCE / "docs/prometheus.md", True)):
            named = set(re.findall(r"scopetop_\w+", page.read_text()))
            self.assertEqual(named - served, set())
            self.assertEqual(served - named if must_name_all else set(), set())
        self.assertEqual(len(re.findall(r'^\w+\{device="0"', metrics, re.MULTILINE)), 101)

        self.server.terminate()
        self.assertEqual(self.server.wait(PATIENCE), 0)

    def test_a_stall_fires_the_alert_until_the_run_moves(self):
        self.serve_standin("--stall-at", "700", "--hold-end")
        self.job_says("stalled")
        self.start_prometheus()
        self.assertEqual(wait_for("an alert", self.firing), [{
            "alertname": "ScopetopRunStalled", "severity": "critical", "device": "0",
            "instance": self.address, "job": "scopetop"}])

        self.job.stdin.write(b"\n")
        self.await_sample(
            'scopetop_records_collected_total{device="0",collector="scope_stats"}', 2000)
        self.job.stdin.write(b"\n")
        self.await_sample('scopetop_runs_total{device="0",verdict="finished"}', 1)
        wait_for("the alert to end", lambda: not self.firing())

    def test_a_job_that_dies_fires_the_failure_alert(self):
        self.serve_standin("--stall-at", "700")
        self.await_sample(
            'scopetop_records_collected_total{device="0",collector="scope_stats"}', 700)
        self.job.kill()
        self.await_sample('scopetop_runs_total{device="0",verdict="killed"}', 1)
        self.start_prometheus()
        self.assertEqual([(alert["alertname"], alert["verdict"])
                          for alert in wait_for("an alert", self.firing)],
                         [("ScopetopRunFailed", "killed")])
