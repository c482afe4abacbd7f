#include "cli/option_table.h"

#include <stddef.h>

enum {
    WATCH = 1 << COMMAND_WATCH,
    RECORD = 1 << COMMAND_RECORD,
    REPORT = 1 << COMMAND_REPORT,
    DIFF = 1 << COMMAND_DIFF,
    EXPORT = 1 << COMMAND_EXPORT,
    SERVE = 1 << COMMAND_SERVE,
    PROFILE = 1 << COMMAND_PROFILE,
    LIVE = WATCH | RECORD | REPORT | SERVE,
    ALL = (1 << COMMAND_COUNT) - 1,
};

#define AT(member) offsetof(struct options, member)

const struct command_row COMMAND_ROWS[COMMAND_COUNT] = {
    [COMMAND_WATCH] = {NULL, "[-p PID | -H HOSTS | [-f] PATH...]",
                       "watch running jobs, or replay captures, JSONL files and folders"},
    [COMMAND_RECORD] = {"record", "-o FILE [-p PID | -H HOSTS | PATH... | [--tap] -- COMMAND...]",
                        "write a capture, with no screen"},
    [COMMAND_REPORT] = {"report", "[--json | --html] [--log FILE]... [-p PID | -H HOSTS | PATH...]",
                        "print the verdict, the peaks and what to do"},
    [COMMAND_DIFF] = {"diff", "[--json] BEFORE AFTER", "compare two runs"},
    [COMMAND_EXPORT] = {"export", "--to jsonl|csv|trace [-o PATH] PATH...",
                        "convert records for other tools"},
    [COMMAND_SERVE] = {"serve", "[--listen ADDR:PORT] [-p PID | -H HOSTS]",
                       "serve Prometheus metrics"},
    [COMMAND_PROFILE] = {"profile", "[--json] PATH...", "show an operator profile from msprof op"},
};

const struct option_row OPTION_ROWS[] = {
    {"pid", 'p', "PID", VALUE_PID, LIVE, AT(pid), "read this process and its descendants"},
    {"hosts", 'H', "HOSTS", VALUE_TEXT, LIVE, AT(hosts), "read these hosts through ssh (a,b,c)"},
    {"ssh", 0, "COMMAND", VALUE_TEXT, LIVE, AT(ssh), "run this instead of ssh"},
    {"remote-path", 0, "PATH", VALUE_TEXT, LIVE, AT(remote_path),
     "where scopetop is on the other hosts"},
    {"follow", 'f', NULL, VALUE_NONE, WATCH, AT(follow),
     "keep reading a growing capture or folder"},
    {"log", 0, "FILE", VALUE_WORDS, LIVE | EXPORT, AT(logs), "also read this log; may be repeated"},
    {"names", 0, "PATH", VALUE_WORDS, LIVE, AT(names),
     "name kernels from this kernel_config.py, name map or folder"},
    {"once", 0, NULL, VALUE_NONE, RECORD, AT(once), "record the state as it stands, and end"},
    {"tap", 0, NULL, VALUE_NONE, RECORD, AT(tap), "read device memory from inside COMMAND"},

    {"output", 'o', "FILE", VALUE_TEXT, RECORD | REPORT | EXPORT, AT(output),
     "write here; - is standard output"},
    {"force", 0, NULL, VALUE_NONE, RECORD | EXPORT, AT(force), "replace what is there"},
    {"max-size", 0, "SIZE", VALUE_SIZE, RECORD, AT(max_size),
     "start a new file at this size (100M)"},
    {"json", 0, NULL, VALUE_NONE, REPORT | DIFF | PROFILE, AT(json), "print JSON"},
    {"html", 0, NULL, VALUE_NONE, REPORT, AT(html), "print one offline HTML page"},
    {"fail-over", 0, "PCT", VALUE_PERCENT, REPORT | DIFF, AT(fail_over),
     "exit 1 if a peak is above PCT"},
    {"to", 0, "FORMAT", VALUE_TEXT, EXPORT, AT(export_format), "jsonl, csv or trace"},
    {"listen", 0, "ADDR:PORT", VALUE_TEXT, SERVE, AT(listen),
     "listen here (default 127.0.0.1:9753)"},
    {"peak-window", 0, "TIME", VALUE_DURATION, SERVE, AT(peak_window),
     "keep peaks for this long (default 2m)"},

    {"warn", 0, "PCT", VALUE_PERCENT, ALL & ~PROFILE, AT(settings.warn),
     "warn at this level (default 80)"},
    {"crit", 0, "PCT", VALUE_PERCENT, ALL & ~PROFILE, AT(settings.crit),
     "critical at this level (default 95)"},
    {"stall-after", 0, "TIME", VALUE_DURATION, ALL & ~PROFILE, AT(settings.stall_after),
     "call it a stall after this long (default 2s)"},
    {"history", 0, "SIZE", VALUE_SIZE, ALL & ~PROFILE, AT(settings.history_bytes),
     "memory for past records (default 256M)"},

    {"delay", 'd', "TIME", VALUE_DURATION, ALL, AT(delay),
     "time between refreshes (default 250ms)"},
    {"source-dir", 0, "DIR", VALUE_TEXT, WATCH, AT(source_dir),
     "show the source of sites from this tree"},
    {"ascii", 0, NULL, VALUE_NONE, ALL, AT(ascii), "draw with ASCII only"},
    {"no-color", 0, NULL, VALUE_NONE, ALL, AT(no_color), "use no colour"},
    {"help", 'h', NULL, VALUE_NONE, ALL, AT(help), "print this help"},
    {"version", 'V', NULL, VALUE_NONE, ALL, AT(version), "print the version"},
    {0},
};
