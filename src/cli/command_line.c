#include "cli/command_line.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "app/output_guard.h"
#include "base/buffer.h"
#include "base/clock.h"
#include "base/format.h"
#include "cli/option_table.h"

enum {
    FIRST_ROW_CODE = 256,
    OPERAND_CODE = 1
};

static bool parse_range(const char *text, struct number_range *range)
{
    const char *const dash = strchrnul(text, '-');
    return parse_count(label_of("%.*s", (int)(dash - text), text).text, &range->first) &&
           parse_count(*dash ? dash + 1 : text, &range->last) && range->first > 0 &&
           range->last >= range->first;
}

static bool store_value(void *member, const struct option_row *row, const char *text,
                        struct error *error)
{
    int64_t *const figure = member;
    switch (row->kind) {
    case VALUE_NONE:
        *(bool *)member = true;
        return true;
    case VALUE_TEXT:
        *(const char **)member = text;
        return *text || error_set(error, "--%s needs a %s", row->name, row->value_name);
    case VALUE_WORDS:
        ARRAY_PUSH((words *)member, text);
        return true;
    case VALUE_PID:
        return (parse_count(text, figure) && *figure > 0 && *figure <= INT_MAX) ||
               error_set(error, "--%s: '%s' is not a process id", row->name, text);
    case VALUE_DURATION:
        return (parse_duration(text, figure) && *figure >= MILLISECOND) ||
               error_set(error, "--%s: '%s' is not a time of 1ms or more, such as 250ms or 2s",
                         row->name, text);
    case VALUE_SIZE:
        return (parse_size(text, figure) && *figure > 0) ||
               error_set(error, "--%s: '%s' is not a size, such as 64M or 2G", row->name, text);
    case VALUE_PERCENT:
        return (parse_percent(text, member) && *(double *)member <= 100) ||
               error_set(error, "--%s: '%s' is not a percentage from 0 to 100", row->name, text);
    case VALUE_RANGE:
        return parse_range(text, member) ||
               error_set(error, "--%s: '%s' is not a run's number or a range, such as 17 or 15-20",
                         row->name, text);
    }
    return false;
}

/* getopt_long's own tables, made from ours. */
struct getopt_tables {
    ARRAY(struct option) names;
    struct buffer letters;
};

static struct getopt_tables getopt_tables_new(void)
{
    struct getopt_tables tables = {0};
    buffer_add_text(&tables.letters, "-:"); /* operands in order, and no messages of its own */
    for (const struct option_row *row = OPTION_ROWS; row->name; row++) {
        const int takes = row->kind == VALUE_NONE ? no_argument : required_argument;
        ARRAY_PUSH(&tables.names, (struct option){row->name, takes, NULL,
                                                  FIRST_ROW_CODE + (int)(row - OPTION_ROWS)});
        if (row->letter)
            buffer_format(&tables.letters, "%c%s", row->letter, takes ? ":" : "");
    }
    ARRAY_PUSH(&tables.names, (struct option){0});
    return tables;
}

static const struct option_row *row_of(int code)
{
    for (const struct option_row *row = OPTION_ROWS; row->name; row++)
        if (code == FIRST_ROW_CODE + (row - OPTION_ROWS) || (row->letter && code == row->letter))
            return row;
    return NULL;
}

static void take_operand(struct options *options, const char *word)
{
    const bool may_be_command = options->command == COMMAND_WATCH && options->paths.count == 0;
    for (enum command command = COMMAND_RECORD; may_be_command && command < COMMAND_COUNT;
         command++) {
        if (strcmp(word, COMMAND_ROWS[command].name) == 0) {
            options->command = command;
            return;
        }
    }
    ARRAY_PUSH(&options->paths, word);
}

static bool refuse_option(int code, char *const *argv, struct error *error)
{
    const struct option_row *const row = row_of(optopt);
    if (row)
        return code == ':' ? error_set(error, "--%s needs a %s", row->name, row->value_name)
                           : error_set(error, "--%s takes no value", row->name);
    return optopt ? error_set(error, "unknown option -%c", optopt)
                  : error_set(error, "unknown option %s", argv[optind - 1]);
}

/* Sets a bit in `given` for each row that it meets. */
static bool read_words(struct options *options, int argc, char *const *argv, uint64_t *given,
                       struct error *error)
{
    struct getopt_tables tables = getopt_tables_new();
    bool fine = true;
    optind = 0;
    for (int code; fine && (code = getopt_long(argc, argv, tables.letters.bytes, tables.names.items,
                                               NULL)) != -1;) {
        const struct option_row *const row = row_of(code);
        if (code == OPERAND_CODE) {
            take_operand(options, optarg);
        } else if (row) {
            *given |= UINT64_C(1) << (row - OPTION_ROWS);
            fine = store_value((char *)options + row->offset, row, optarg, error);
        } else {
            fine = refuse_option(code, argv, error);
        }
    }
    if (fine && options->command == COMMAND_RECORD && optind < argc)
        options->job = argv + optind;
    for (; fine && !options->job && optind < argc; optind++)
        ARRAY_PUSH(&options->paths, argv[optind]);
    ARRAY_FREE(&tables.names);
    buffer_free(&tables.letters);
    return fine;
}

static bool check_rows(const struct options *options, uint64_t given, struct error *error)
{
    const char *const command = COMMAND_ROWS[options->command].name;
    for (const struct option_row *row = OPTION_ROWS; row->name; row++, given >>= 1) {
        if (!(given & 1) || (row->commands & 1U << options->command))
            continue;
        if (command)
            return error_set(error, "%s has no option --%s", command, row->name);
        return error_set(
            error, "--%s needs a command, as in scopetop %s --%s", row->name,
            COMMAND_ROWS[row->commands & 1U << COMMAND_REPORT ? COMMAND_REPORT
                                                              : __builtin_ctz(row->commands)]
                .name,
            row->name);
    }
    return true;
}

static bool check_combination(const struct options *options, struct error *error)
{
    const size_t paths = options->paths.count;
    if ((options->pid > 0) + (options->hosts != NULL) + (paths > 0) + (options->job != NULL) > 1)
        return error_set(error, "give only one of -p, -H, paths and a command to run");
    if (options->hosts && options->layout_files.count > 0)
        return error_set(
            error,
            "--layout is not sent to other hosts; give --remote-path a script there that adds it");
    if (options->json && options->html)
        return error_set(error, "give only one of --json and --html");
    if (options->settings.warn > options->settings.crit)
        return error_set(error, "--warn (%g) is above --crit (%g)", options->settings.warn,
                         options->settings.crit);
    if (options->follow && paths == 0)
        return error_set(error, "--follow needs a path");
    if (options->command == COMMAND_RECORD && !options->output)
        return error_set(error, "record needs -o FILE");
    if (options->force && options->append)
        return error_set(error, "give only one of --force and --append");
    if ((options->since || options->until || options->runs.last) && paths == 0)
        return error_set(error, "--since, --until and --run select from files: give a path");
    if (options->runs.last && options->follow)
        return error_set(error, "give only one of --run and --follow");
    if (options->once && options->job)
        return error_set(error, "give only one of --once and a command to run");
    if (options->tap && !options->job)
        return error_set(error, "--tap needs a command to run, after --");
    if (options->command == COMMAND_DIFF && paths != 2)
        return error_set(error, "diff needs two paths: BEFORE and AFTER");
    if ((options->command == COMMAND_EXPORT || options->command == COMMAND_PROFILE) && paths == 0)
        return error_set(error, "%s needs a path", COMMAND_ROWS[options->command].name);
    return true;
}

static bool read_layout_files(struct options *options, struct error *error)
{
    ARRAY_EACH (file, &options->layout_files)
        if (!extra_names_read(&options->layout, *file, error))
            return false;
    return true;
}

/* A default threshold moves, if need be, so that --warn is never above --crit. */
static void settle_thresholds(struct settings *settings)
{
    const struct settings usual = SETTINGS_DEFAULT;
    if (settings->crit < 0)
        settings->crit = settings->warn > usual.crit ? settings->warn : usual.crit;
    if (settings->warn < 0)
        settings->warn = settings->crit < usual.warn ? settings->crit : usual.warn;
}

bool options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
    *options =
        (struct options){.settings = SETTINGS_DEFAULT, .delay = 250 * MILLISECOND, .fail_over = -1};
    options->settings.warn = options->settings.crit = -1;
    uint64_t given = 0;
    if (!read_words(options, argc, argv, &given, error))
        return false;
    settle_thresholds(&options->settings);
    return options->help || options->version ||
           (check_rows(options, given, error) && check_combination(options, error) &&
            read_layout_files(options, error) && output_guard_check(options, error));
}

void options_print_help(FILE *out, enum command command)
{
    const bool overview = command == COMMAND_WATCH;
    if (overview)
        fputs("scopetop says why a job on the Ascend task runtime is stuck or slow: which rank,\n"
              "which kernel or ring, which scope, and what to do.\n\n",
              out);
    fputs("Usage:\n", out);
    for (enum command each = 0; each < COMMAND_COUNT; each++) {
        const struct command_row *const row = &COMMAND_ROWS[each];
        if (overview || each == command)
            fprintf(out, "  scopetop %s%s%s\n      %s\n", row->name ? row->name : "",
                    row->name ? " " : "", row->usage, row->help);
    }
    fputs("\nOptions:\n", out);
    for (const struct option_row *row = OPTION_ROWS; row->name; row++) {
        const char letter[] = {'-', row->letter, ',', '\0'};
        if (overview || (row->commands & 1U << command))
            fprintf(out, "  %-3s --%-22s %s\n", row->letter ? letter : "",
                    label_of("%s %s", row->name, row->value_name ? row->value_name : "").text,
                    row->help);
    }
    fputs("\nExit status: 0 nothing wrong found; 1 a run failed, stalled or lost records;\n"
          "2 bad usage or unreadable input. See scopetop(1).\n",
          out);
}

void options_free(struct options *options)
{
    ARRAY_FREE(&options->paths);
    ARRAY_FREE(&options->logs);
    ARRAY_FREE(&options->layout_files);
    extra_names_free(&options->layout);
    ARRAY_FREE(&options->names);
}
