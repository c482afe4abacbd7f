/* --help, the manual and both completions name the same commands and options as the parser. */
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "cli/option_table.h"
#include "model/run/verdict_kind.h"
#include "model/summary/job.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

enum {
    STATUS_NOT_FOUND = 127
};

/* Each prints what it offers for `scopetop $1 $2`, a word on a line, from the completion in $0. */
static const char BASH_OFFERS[] =
    "source \"$0\"; COMP_WORDS=(scopetop $1 \"$2\"); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
    "_scopetop; printf '%s\\n' \"${COMPREPLY[@]}\"";
static const char ZSH_OFFERS[] = "words=(scopetop $=1 \"$2\"); CURRENT=$#words; sought=$2;"
                                 "_arguments() { [[ -z $sought ]] && print -l ${commands%%:*} ||"
                                 "  print -l -- ${${${${(M)@:#*\\[*}#\\(*\\)}#\\*}%%[=+[]*}; };"
                                 "() { source $1 } $0";

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The words of `text`, in order, so that two sets compare as two strings. */
static char *sort_words(const char *text)
{
    char *const copy = memory_copy_text(text);
    ARRAY(char *) found = {0};
    for (char *word = strtok(copy, " ,\n"); word; word = strtok(NULL, " ,\n"))
        ARRAY_PUSH(&found, word);
    if (found.count > 0)
        qsort(found.items, found.count, sizeof *found.items, compare_words);
    struct buffer sorted = {0};
    ARRAY_EACH (word, &found)
        buffer_format(&sorted, "%s ", *word);
    ARRAY_FREE(&found);
    free(copy);
    return buffer_release(&sorted);
}

/* Frees `expected`. */
static void assert_same_words(const char *where, const char *found, char *expected)
{
    char *const has = sort_words(found);
    char *const wants = sort_words(expected);
    if (strcmp(has, wants) != 0)
        fail_msg("%s has\n    %s\nand the program has\n    %s", where, has, wants);
    free(has);
    free(wants);
    free(expected);
}

/* `commands` has a bit for each. */
static char *option_words(unsigned commands)
{
    struct buffer list = {0};
    for (const struct option_row *row = OPTION_ROWS; row->name; row++) {
        if (row->commands & commands)
            buffer_format(&list, row->letter ? "--%s -%c " : "--%s ", row->name, row->letter);
    }
    return buffer_release(&list);
}

static char *command_words(void)
{
    struct buffer list = {0};
    for (enum command command = COMMAND_RECORD; command < COMMAND_COUNT; command++)
        buffer_format(&list, "%s ", COMMAND_ROWS[command].name);
    return buffer_release(&list);
}

/* Runs sed on a file, and checks the words that it prints. */
static void assert_extract(const char *path, const char *script, char *expected)
{
    struct program sed =
        program_run((struct program_plan){.program = "sed", .words = WORDS("-nE", script, path)});
    assert_status(&sed, 0);
    assert_same_words(path, sed.out, expected);
    program_free(&sed);
}

TEST(help_lists_each_commands_options)
{
    for (enum command command = 0; command < COMMAND_COUNT; command++) {
        const char *const name = COMMAND_ROWS[command].name;
        struct program help = SCOPETOP("--help", name);
        assert_status(&help, 0);
        scratch_write_text("help", help.out);
        assert_extract("help", "s/^ +((-., +)?--[a-z-]+) .*/\\1/p",
                       option_words(name ? 1U << command : ~0U));
        program_free(&help);
    }
}

TEST(the_manual_describes_every_command_option_and_verdict)
{
    char *const manual = source_tree_path("man/scopetop.1");
    assert_extract(manual, "s/^\\.It Cm //p", command_words());
    assert_extract(manual, "s/^\\.It Fl ((.) , )?(-[a-z-]+).*/-\\2 -\\3/; T; s/^- //; p",
                   option_words(~0U));

    struct buffer verdicts = {0};
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        buffer_format(&verdicts, "%s ", verdict_kind_key(kind));
    for (enum job_kind kind = 0; kind < JOB_KIND_COUNT; kind++)
        buffer_format(&verdicts, "%s ", job_kind_key(kind));
    assert_extract(manual, "s/^\\.It Sy //p", buffer_release(&verdicts));
    free(manual);
}

struct shell {
    const char *name;
    const char *offers;
    const char *completion;
};

static const struct shell BASH = {"bash", BASH_OFFERS, "completions/scopetop"};
static const struct shell ZSH = {"zsh", ZSH_OFFERS, "completions/_scopetop"};

static void assert_offers(const struct shell *shell, const char *before, const char *typed,
                          char *expected)
{
    char *const path = source_tree_path(shell->completion);
    struct program offers = program_run((struct program_plan){
        .program = shell->name, .words = WORDS("-c", shell->offers, path, before, typed)});
    assert_status(&offers, 0);
    char *const where = memory_format("%s, after `scopetop %s`,", shell->completion, before);
    assert_same_words(where, offers.out, expected);
    program_free(&offers);
    free(where);
    free(path);
}

static void assert_completes_everything(const struct shell *shell)
{
    assert_offers(shell, "", "", command_words());
    for (enum command command = 0; command < COMMAND_COUNT; command++) {
        const char *const name = COMMAND_ROWS[command].name;
        assert_offers(shell, name ? name : "", "-", option_words(1U << command));
    }
}

TEST(bash_completes_each_commands_options)
{
    assert_completes_everything(&BASH);
    assert_offers(&BASH, "export --to", "", memory_copy_text("csv jsonl trace"));
    assert_offers(&BASH, "export --to =", "t", memory_copy_text("trace"));
}

TEST(bash_knows_which_options_take_a_value)
{
    for (const struct option_row *row = OPTION_ROWS; row->name; row++) {
        char *const option = memory_format("--%s", row->name);
        assert_offers(&BASH, option, "--asc",
                      memory_copy_text(row->kind == VALUE_NONE ? "--ascii" : ""));
        free(option);
    }
}

TEST(zsh_completes_each_commands_options)
{
    struct program zsh =
        program_run((struct program_plan){.program = "zsh", .words = WORDS("--version")});
    program_free(&zsh);
    if (zsh.status == STATUS_NOT_FOUND && !getenv("CI"))
        skip();
    assert_completes_everything(&ZSH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(help_lists_each_commands_options),
        SCRATCH_TEST(the_manual_describes_every_command_option_and_verdict),
        SCRATCH_TEST(bash_completes_each_commands_options),
        SCRATCH_TEST(bash_knows_which_options_take_a_value),
        SCRATCH_TEST(zsh_completes_each_commands_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
