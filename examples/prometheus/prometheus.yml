# Scrapes `scopetop serve` on this host. List each device host under `targets`.
global:
  # Keep this below scopetop's --peak-window (2m), so that every peak is seen.
  scrape_interval: 15s
  # A hang can end in a time-out after 10 s: the stall alert must be looked at before then.
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: scopetop
    static_configs:
      - targets: ["127.0.0.1:9753"]
