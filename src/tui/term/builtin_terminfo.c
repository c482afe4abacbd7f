/* Compiles an entry in the legacy format of term(5), which ncurses 6 also reads as "hex:...". */
#include "tui/term/builtin_terminfo.h"

#include <curses.h>
#include <string.h>
#include <term.h>

#include "base/array.h"
#include "base/buffer.h"

enum {
    MAGIC = 0432,
    ABSENT = -1
};

static const char *const FLAGS[] = {"am", "xenl", "msgr", "npc"};

static const struct capability {
    const char *name;
    const char *value;
} STRINGS[] = {
    {"bel", "\a"},
    {"cr", "\r"},
    {"clear", "\033[H\033[2J"},
    {"el", "\033[K"},
    {"ed", "\033[J"},
    {"cup", "\033[%i%p1%d;%p2%dH"},
    {"home", "\033[H"},
    {"cud1", "\n"},
    {"cub1", "\b"},
    {"cuf1", "\033[C"},
    {"cuu1", "\033[A"},
    {"cud", "\033[%p1%dB"},
    {"cub", "\033[%p1%dD"},
    {"cuf", "\033[%p1%dC"},
    {"cuu", "\033[%p1%dA"},
    {"smam", "\033[?7h"},
    {"rmam", "\033[?7l"},
    {"civis", "\033[?25l"},
    {"cnorm", "\033[?25h"},
    {"smcup", "\033[?1049h"},
    {"rmcup", "\033[?1049l"},
    {"bold", "\033[1m"},
    {"dim", "\033[2m"},
    {"rev", "\033[7m"},
    {"sgr0", "\033[m"},
    {"op", "\033[39;49m"},
    {"setaf", "\033[%?%p1%{8}%<%t3%e38;5;%;%p1%dm"},
    {"setab", "\033[%?%p1%{8}%<%t4%e48;5;%;%p1%dm"},
};

static bool has_flag(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (strcmp(FLAGS[i], name) == 0)
            return true;
    }
    return false;
}

static const char *string_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(STRINGS); i++) {
        if (strcmp(STRINGS[i].name, name) == 0)
            return STRINGS[i].value;
    }
    return NULL;
}

static void add_short(struct buffer *out, long value)
{
    const unsigned char bytes[] = {(unsigned char)value,
                                   (unsigned char)((unsigned long)value >> 8)};
    buffer_add(out, bytes, sizeof bytes);
}

static void compile(struct buffer *entry, int colors)
{
    struct buffer body = {0};
    struct buffer strings = {0};
    long counts[3] = {0};

    buffer_add(&body, BUILTIN_TERMINAL, sizeof BUILTIN_TERMINAL);
    for (; boolnames[counts[0]]; counts[0]++)
        buffer_add(&body, &(char){has_flag(boolnames[counts[0]]) ? 1 : 0}, 1);
    buffer_add(&body, "", body.length % 2);
    for (; numnames[counts[1]]; counts[1]++) {
        const char *const name = numnames[counts[1]];
        add_short(&body, strcmp(name, "colors") == 0  ? colors
                         : strcmp(name, "pairs") == 0 ? 64
                                                      : ABSENT);
    }
    for (; strnames[counts[2]]; counts[2]++) {
        const char *const value = string_of(strnames[counts[2]]);
        add_short(&body, value ? (long)strings.length : ABSENT);
        if (value)
            buffer_add(&strings, value, strlen(value) + 1);
    }

    const long header[] = {MAGIC,     sizeof BUILTIN_TERMINAL, counts[0], counts[1],
                           counts[2], (long)strings.length};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_short(entry, header[i]);
    buffer_add(entry, body.bytes, body.length);
    buffer_add(entry, strings.bytes, strings.length);
    buffer_free(&body);
    buffer_free(&strings);
}

char *builtin_terminfo(bool many_colors)
{
    struct buffer entry = {0};
    struct buffer text = {0};
    compile(&entry, many_colors ? 256 : 8);
    buffer_add_text(&text, "hex:");
    for (size_t i = 0; i < entry.length; i++)
        buffer_format(&text, "%02X", (unsigned char)entry.bytes[i]);
    buffer_free(&entry);
    return buffer_release(&text);
}
