// The stand-in's command line.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "plan.h"

namespace
{

template <typename Value>
struct Option {
    const char *name;
    Value Plan::*member;
    const char *help;
};

const Option<const char *> text_options[] = {
    {"--platform", &Plan::platform, "a2a3sim (default), a5sim, a2a3 (memfd_secret) or a5"},
    {"--library", &Plan::library, "load this file instead of the generation's library"},
    {"--device-library", &Plan::device_library, "likewise, for the simulated device"},
    {"--directory", &Plan::directory, "where libraries and output go (required)"},
    {"--prefix", &Plan::prefix, "one output prefix for all, instead of DIRECTORY/rank<N>"},
};

const Option<uint64_t> number_options[] = {
    {"--generation", &Plan::generation, "1, 2, 4 (default), 5, 6 or 7: see generation.h"},
    {"--rank", &Plan::rank, "generation 7: put this rank in each run's descriptor"},
    {"--stats-runs", &Plan::stats_runs, "turn scope stats off after this many runs"},
    {"--heap-unit", &Plan::heap_unit,
     "count the heap in units of this in memory, but not in files"},
    {"--devices", &Plan::devices, "fork one child for each device"},
    {"--runners", &Plan::runners, "runners in each process, which take turns (1)"},
    {"--runs", &Plan::runs, "runs in each process; 0 for no end (1)"},
    {"--records", &Plan::records, "records in a run, an even number (2000)"},
    {"--run-ms", &Plan::run_ms, "spread a run's records over this long"},
    {"--work", &Plan::work, "compute this many steps for each record"},
    {"--linger-ms", &Plan::linger_ms, "keep a finished run's store readable this long (100)"},
    {"--gap-ms", &Plan::gap_ms, "stay idle this long after each run"},
    {"--stall-at", &Plan::stall_at, "pause as \"stalled\" after this many records"},
    {"--stall-ms", &Plan::stall_ms, "end the stall by itself after this long"},
    {"--hung-tasks", &Plan::hung_tasks, "a kernel hangs in the stall, with this many live tasks"},
    {"--deadlock-at", &Plan::deadlock_at, "fill ring 3, log and fail there: use 4 + 6n, over 256"},
    {"--drop-buffer", &Plan::drop_buffer, "the device drops its Nth full buffer"},
    {"--strand-buffer", &Plan::strand_buffer, "the host collects nothing from the Nth buffer on"},
    {"--ballast-mib", &Plan::ballast_mib, "hold this much memory in large allocations"},
};

const Option<bool> flag_options[] = {
    {"--no-epoch", &Plan::no_epoch, "leave the descriptor's epoch at 0, as early August did"},
    {"--receipts", &Plan::receipts, "generation 7: keep each run's records in its receipt"},
    {"--pipelined", &Plan::pipelined, "hardware from generation 6: launch each run a run early"},
    {"--callers-stream", &Plan::callers_stream,
     "generation 7 hardware: give up a launched run's claim"},
    {"--miscount", &Plan::miscount, "count only every other record in the region's total"},
    {"--inherit", &Plan::inherit, "the parent of --devices holds a runner before it forks"},
    {"--wait", &Plan::wait, "pause as \"ready\" before the first run"},
    {"--step", &Plan::step, "pause as \"idle\" after each run"},
    {"--hold-prepared", &Plan::hold_prepared, "pause as \"prepared\" before each launch"},
    {"--hold-end", &Plan::hold_end, "pause as \"collected\" before each run's store is freed"},
    {"--hold-complete", &Plan::hold_complete, "pause as \"complete\" before each run is finalized"},
    {"--hold", &Plan::hold, "pause as \"done\" before exiting"},
    {"--garbage", &Plan::garbage, "after the stall, spoil each field in turn, as \"spoiled\""},
    {"--dep-gen", &Plan::dep_gen, "run the dep_gen collector too: 7 records"},
    {"--lose-dep-gen", &Plan::lose_dep_gen, "the same, but they stay in the ready queue"},
    {"--no-scope-stats", &Plan::no_scope_stats, "leave scope stats off"},
    {"--no-file", &Plan::no_file, "write no scope_stats.jsonl"},
    {"--no-device-library", &Plan::no_device_library, "map no aicpu_sim_* library"},
    {"--timing", &Plan::timing, "log each run's timing lines"},
    {"--quiet", &Plan::quiet, "announce pauses only"},
};

template <typename Table>
void print_options(const Table &table, const char *argument)
{
    for (const auto &option : table)
        fprintf(stderr, "  %-20s %-5s %s\n", option.name, argument, option.help);
}

[[noreturn]] void usage()
{
    fputs("usage: standin --directory DIRECTORY [OPTION]...\n"
          "Imitates the runtime's memory. Prints an event a line; a line of input ends a pause.\n",
          stderr);
    print_options(text_options, "TEXT");
    print_options(number_options, "N");
    print_options(flag_options, "");
    exit(2);
}

template <typename Table>
auto find_option(const Table &table, const char *name) -> decltype(&table[0])
{
    for (const auto &option : table)
        if (strcmp(option.name, name) == 0)
            return &option;
    return nullptr;
}

} // namespace

Plan plan_from_arguments(int argc, char **argv)
{
    Plan plan;
    for (int i = 1; i < argc; i++) {
        const auto *flag = find_option(flag_options, argv[i]);
        const auto *text = find_option(text_options, argv[i]);
        const auto *number = find_option(number_options, argv[i]);
        if (flag != nullptr)
            plan.*flag->member = true;
        else if (text != nullptr && i + 1 < argc)
            plan.*text->member = argv[++i];
        else if (number != nullptr && i + 1 < argc)
            plan.*number->member = strtoull(argv[++i], nullptr, 10);
        else
            usage();
    }
    if (plan.directory == nullptr || plan.records < 2 || plan.records % 2 != 0 ||
        plan.runners == 0 || plan.heap_unit == 0)
        usage();
    return plan;
}
