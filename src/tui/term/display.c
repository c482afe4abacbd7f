#include "tui/term/display.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/array.h"
#include "src/tui/term/terminfo.inc"
#include "tui/term/paste.h"
#include "tui/term/theme.h"
#include "tui/widget/glyph.h"

#include <term.h> /* last: it makes a macro of every capability's name */
#undef bell

enum {
    LONGEST_JOINED_GAP = 12, /* about the length of the codes that change the colour and back */
};

struct display {
    SCREEN *screen;
    FILE *spool; /* what ncurses takes for the terminal */
    struct theme theme;
    struct tty_sequences sequences;
    struct grid next;
    struct grid shown;
};

/* ssh often passes on a UTF-8 locale that the host lacks; the terminal is UTF-8 all the same. */
static bool load_utf8_locale(void)
{
    static const char *const VARIABLES[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    const char *wanted = "";
    for (size_t i = 0; i < COUNT_OF(VARIABLES) && !*wanted; i++) {
        const char *const value = getenv(VARIABLES[i]);
        wanted = value ? value : "";
    }
    const bool utf8 = strcasestr(wanted, "utf-8") || strcasestr(wanted, "utf8");
    if (!setlocale(LC_CTYPE, "") && utf8 && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* ncurses takes a compiled entry as the value of $TERMINFO. module.am makes ours. */
static SCREEN *open_builtin(const char *name, FILE *spool)
{
    char *const before = memory_copy_text(getenv("TERMINFO"));
    const bool many_colors = strstr(name, "256") || getenv("COLORTERM");
    setenv("TERMINFO", many_colors ? TERMINFO_256 : TERMINFO_8, true);
    SCREEN *const screen = newterm(many_colors ? "scopetop-256" : "scopetop-8", spool, spool);
    if (before)
        setenv("TERMINFO", before, true);
    else
        unsetenv("TERMINFO");
    free(before);
    return screen;
}

static bool is_described(const char *name, FILE *spool)
{
    int found = 0;
    if (!*name || setupterm(name, fileno(spool), &found) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

/* Without its padding, "$<2>", which no terminal of today needs. */
static void add_capability(char *out, size_t room, const char *value)
{
    size_t length = strlen(out);
    for (; value && *value && length + 1 < room; value++) {
        if (value[0] == '$' && value[1] == '<' && strchr(value, '>'))
            value = strchr(value, '>');
        else
            out[length++] = *value;
    }
    out[length] = '\0';
}

static struct tty_sequences read_sequences(void)
{
    struct tty_sequences sequences = {0};
    const char *const enter[] = {enter_ca_mode, cursor_invisible, PASTE_MARKS_ON};

    /* The cursor comes last: leaving the alternate screen can restore a saved, hidden one. */
    const char *const leave[] = {PASTE_MARKS_OFF, exit_attribute_mode, enter_am_mode,
                                 exit_ca_mode ? exit_ca_mode : clear_screen, cursor_normal};
    for (size_t i = 0; i < COUNT_OF(enter); i++)
        add_capability(sequences.enter, sizeof sequences.enter, enter[i]);
    for (size_t i = 0; i < COUNT_OF(leave); i++)
        add_capability(sequences.leave, sizeof sequences.leave, leave[i]);
    return sequences;
}

/* Moves what ncurses wrote to `out`, or drops it. */
static void drain(struct display *display, struct buffer *out)
{
    const int fd = fileno(display->spool);
    const off_t written = lseek(fd, 0, SEEK_CUR);
    if (out && written > 0) {
        char *const bytes = memory_new((size_t)written, 1);
        if (pread(fd, bytes, (size_t)written, 0) == written)
            buffer_add(out, bytes, (size_t)written);
        free(bytes);
    }
    lseek(fd, 0, SEEK_SET);
}

static bool start_curses(struct display *display, struct error *error)
{
    const char *const variable = getenv("TERM");
    const char *const name = variable ? variable : "";
    const int fd = memfd_create("screen", MFD_CLOEXEC);
    display->spool = fd >= 0 ? fdopen(fd, "w+") : tmpfile();
    if (!display->spool)
        return error_set(error, "can't set up the screen: %s", strerror(errno));

    display->screen = is_described(name, display->spool)
                          ? newterm(name, display->spool, display->spool)
                          : open_builtin(name, display->spool);
    if (!display->screen || !cursor_address)
        return error_set(error,
                         "can't draw on a terminal of type '%s': set TERM=xterm, or use "
                         "'scopetop report'",
                         name);
    return true;
}

struct display *display_open(bool ascii, bool color, struct error *error)
{
    struct display *const display = memory_new(1, sizeof *display);
    const char *const no_color = getenv("NO_COLOR");
    display->next.ascii = display->shown.ascii = !load_utf8_locale() || ascii;
    if (!start_curses(display, error)) {
        display_close(display);
        return NULL;
    }
    display->theme = theme_load(color && !(no_color && *no_color));
    display->sequences = read_sequences();
    repeat_char = NULL; /* many terminals that call themselves xterm lack it */
    typeahead(-1);
    leaveok(stdscr, true);
    curs_set(0);
    refresh();
    drain(display, NULL);
    return display;
}

void display_close(struct display *display)
{
    if (display->screen) {
        endwin();
        delscreen(display->screen);
    }
    if (display->spool)
        fclose(display->spool);
    grid_free(&display->next);
    grid_free(&display->shown);
    free(display);
}

const struct tty_sequences *display_sequences(const struct display *display)
{
    return &display->sequences;
}

void display_forget(struct display *display)
{
    grid_free(&display->shown);
}

struct canvas display_begin(struct display *display, struct tty_size size)
{
    if (size.width != display->shown.width || size.height != display->shown.height) {
        resize_term(size.height, size.width);
        erase();
        clearok(curscr, true);
        grid_reset(&display->shown, size.width, size.height);
    }
    return grid_reset(&display->next, size.width, size.height);
}

static void put_cell(const struct theme *theme, struct cell cell, int x, int y)
{
    const attr_t unwanted = glyph_is_block(cell.glyph) ? A_REVERSE : A_NORMAL;
    const wchar_t text[] = {(wchar_t)cell.glyph, L'\0'};
    cchar_t character;
    setcchar(&character, text, theme->looks[cell.style].attributes & ~unwanted,
             theme->looks[cell.style].pair, NULL);
    mvadd_wch(y, x, &character);
}

static bool is_empty(struct cell cell)
{
    return cell.glyph == ' ' && !style_has_background(cell.style);
}

/*
 * A blank looks the same in any text colour. So a short gap takes the style of the cell after it,
 * and the terminal need not be told to change colour for the gap alone.
 */
static void join_gaps(struct cell *row, int width)
{
    for (int x = 0, last = -1; x < width; x++) {
        if (is_empty(row[x]))
            continue;
        const bool joins =
            last >= 0 && !style_has_background(row[x].style) && x - last <= LONGEST_JOINED_GAP;
        while (joins && ++last < x)
            row[last].style = row[x].style;
        last = x;
    }
}

void display_end(struct display *display, bool bell, struct buffer *out)
{
    const struct grid drawn = display->next;
    bool changed = is_cleared(curscr);
    for (int y = 0; y < drawn.height; y++)
        join_gaps(&drawn.cells[(ptrdiff_t)y * drawn.width], drawn.width);
    for (int i = 0; i < drawn.width * drawn.height; i++) {
        const struct cell cell = drawn.cells[i];
        const struct cell old = display->shown.cells[i];
        if (is_empty(cell) && is_empty(old) && cell.style == STYLE_PLAIN) {
            drawn.cells[i] = old;
        } else if (cell.glyph != 0 && (cell.glyph != old.glyph || cell.style != old.style)) {
            put_cell(&display->theme, cell, i % drawn.width, i / drawn.width);
            changed = true;
        }
    }
    display->next = display->shown;
    display->shown = drawn;
    if (changed) {
        refresh();
        drain(display, out);
    }
    if (bell)
        buffer_add_text(out, "\a");
}
