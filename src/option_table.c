#include "option_table.h"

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
    [COMMAND_PROFILE] = {"profile", "[--json] PATH", "show an operator profile from msprof op"},
};

const struct option_row OPTION_ROWS[] = {
    {"pid", 'p', "PID", VALUE_PID, AT(pid), LIVE, "read this process and its descendants"},
    {"hosts", 'H', "HOSTS", VALUE_TEXT, AT(hosts), LIVE, "read these hosts through ssh (a,b,c)"},
    {"ssh", 0, "COMMAND", VALUE_TEXT, AT(ssh), LIVE, "run this instead of ssh"},
    {"remote-path", 0, "PATH", VALUE_TEXT, AT(remote_path), LIVE,
     "where scopetop is on the other hosts"},
    {"follow", 'f', NULL, VALUE_NONE, AT(follow), WATCH,
     "keep reading a growing capture or folder"},
    {"log", 0, "FILE", VALUE_WORDS, AT(logs), LIVE | EXPORT, "also read this log; may be repeated"},
    {"once", 0, NULL, VALUE_NONE, AT(once), RECORD, "record the state as it stands, and end"},
    {"tap", 0, NULL, VALUE_NONE, AT(tap), RECORD, "read device memory from inside COMMAND"},

    {"output", 'o', "FILE", VALUE_TEXT, AT(output), RECORD | REPORT | EXPORT,
     "write here; - is standard output"},
    {"force", 0, NULL, VALUE_NONE, AT(force), RECORD | EXPORT, "replace what is there"},
    {"max-size", 0, "SIZE", VALUE_SIZE, AT(max_size), RECORD,
     "start a new file at this size (100M)"},
    {"json", 0, NULL, VALUE_NONE, AT(json), REPORT | DIFF | PROFILE, "print JSON"},
    {"html", 0, NULL, VALUE_NONE, AT(html), REPORT, "print one offline HTML page"},
    {"fail-over", 0, "PCT", VALUE_PERCENT, AT(fail_over), REPORT | DIFF,
     "exit 1 if a peak is above PCT"},
    {"to", 0, "FORMAT", VALUE_TEXT, AT(export_format), EXPORT, "jsonl, csv or trace"},
    {"listen", 0, "ADDR:PORT", VALUE_TEXT, AT(listen), SERVE,
     "listen here (default 127.0.0.1:9753)"},
    {"peak-window", 0, "TIME", VALUE_DURATION, AT(peak_window), SERVE,
     "keep peaks for this long (default 2m)"},

    {"warn", 0, "PCT", VALUE_PERCENT, AT(settings.warn), ALL & ~PROFILE,
     "warn at this level (default 80)"},
    {"crit", 0, "PCT", VALUE_PERCENT, AT(settings.crit), ALL & ~PROFILE,
     "critical at this level (default 95)"},
    {"stall-after", 0, "TIME", VALUE_DURATION, AT(settings.stall_after), ALL & ~PROFILE,
     "call it a stall after this long (default 2s)"},
    {"history", 0, "SIZE", VALUE_SIZE, AT(settings.history_bytes), ALL & ~PROFILE,
     "memory for past records (default 256M)"},

    {"delay", 'd', "TIME", VALUE_DURATION, AT(delay), ALL,
     "time between refreshes (default 250ms)"},
    {"source-dir", 0, "DIR", VALUE_TEXT, AT(source_dir), WATCH,
     "show the source of sites from this tree"},
    {"ascii", 0, NULL, VALUE_NONE, AT(ascii), ALL, "draw with ASCII only"},
    {"no-color", 0, NULL, VALUE_NONE, AT(no_color), ALL, "use no colour"},
    {"help", 'h', NULL, VALUE_NONE, AT(help), ALL, "print this help"},
    {"version", 'V', NULL, VALUE_NONE, AT(version), ALL, "print the version"},
    {0},
};
