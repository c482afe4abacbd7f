#include "feed/names/kernel_config.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/format.h"

enum {
    NESTING_LIMIT = 64
};

/* Just enough of Python's tokens to tell code from comments and strings. */
struct token {
    enum {
        TOKEN_END,
        TOKEN_WORD,   /* a name or a number */
        TOKEN_STRING, /* without its quotes */
        TOKEN_SIGN,
    } kind;
    const char *text;
    int length;
    bool is_template; /* an f-string with a field in it, so its value is not its text */
};

/* The value after one key of a dict, as far as it has been read. */
struct value {
    struct token last_literal;
    int tokens;
};

enum key {
    KEY_ID,
    KEY_NAME,
    KEY_SOURCE,
    KEY_CORE_TYPE,
    KEY_OTHER
};

/* One open bracket. Any of them may turn out to be a kernel: {"func_id": 0} or dict(func_id=0). */
struct bracket {
    enum key key; /* whose value is being read */
    struct value values[KEY_OTHER + 1];
};

struct config_reader {
    struct bracket open[NESTING_LIMIT];
    int depth;
    bool in_kernels;         /* within a statement that starts with the word KERNELS */
    struct name_file listed; /* the kernels in such statements */
    struct name_file others; /* those elsewhere, as in a scene test's CALLABLE */
};

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static struct token read_string(const char **cursor, bool formatted)
{
    const char *const quote = *cursor;
    const size_t quotes = quote[1] == quote[0] && quote[2] == quote[0] ? 3 : 1;
    const char *const start = quote + quotes;
    const char *end = start;
    while (*end && strncmp(end, quote, quotes) != 0 && (quotes == 3 || *end != '\n'))
        end += end[0] == '\\' && end[1] ? 2 : 1;
    *cursor = *end == *quote ? end + quotes : end;
    return (struct token){TOKEN_STRING, start, (int)(end - start),
                          formatted && memchr(start, '{', (size_t)(end - start))};
}

static struct token next_token(const char **cursor)
{
    const char *at = *cursor + strspn(*cursor, " \t\r\n\\");
    while (*at == '#') {
        at += strcspn(at, "\r\n");
        at += strspn(at, " \t\r\n\\");
    }
    const size_t prefix = strspn(at, "rRbBuUfF");
    if (prefix <= 2 && (at[prefix] == '"' || at[prefix] == '\'')) {
        *cursor = at + prefix;
        return read_string(cursor, strcspn(at, "fF\"'") < prefix);
    }
    int length = 0;
    while (is_word_byte(at[length]))
        length++;
    const struct token token = {length ? TOKEN_WORD
                                : *at  ? TOKEN_SIGN
                                       : TOKEN_END,
                                at, length ? length : *at != '\0', false};
    *cursor = at + token.length;
    return token;
}

static bool token_is(struct token token, const char *text)
{
    return (size_t)token.length == strlen(text) && strncmp(token.text, text, strlen(text)) == 0;
}

static bool is_sign(struct token token, const char *signs)
{
    return token.kind == TOKEN_SIGN && strchr(signs, *token.text);
}

static bool starts_line(struct token token, struct token previous)
{
    return !previous.text || memchr(previous.text, '\n', (size_t)(token.text - previous.text));
}

static enum key key_named(struct token token)
{
    static const char *const KEYS[KEY_OTHER] = {"func_id", "name", "source", "core_type"};
    enum key key = 0;
    while (key < KEY_OTHER && !token_is(token, KEYS[key]))
        key++;
    return key;
}

/* The text of the value's last string. The caller frees it. NULL if that is not known. */
static char *last_string(struct value value)
{
    const struct token token = value.last_literal;
    return token.kind == TOKEN_STRING && token.length > 0 && !token.is_template
               ? memory_format("%.*s", token.length, token.text)
               : NULL;
}

static enum core_unit unit_of(struct value core_type)
{
    const struct token token = core_type.last_literal;
    if (token.length != 3)
        return UNIT_UNKNOWN;
    return strncasecmp(token.text, "aic", 3) == 0   ? UNIT_AIC
           : strncasecmp(token.text, "aiv", 3) == 0 ? UNIT_AIV0
                                                    : UNIT_UNKNOWN;
}

static void add_kernel(struct name_file *file, const struct value *values)
{
    const struct token digits = values[KEY_ID].last_literal;
    struct kernel_name kernel = {.unit = unit_of(values[KEY_CORE_TYPE])};
    if (values[KEY_ID].tokens != 1 || digits.kind != TOKEN_WORD ||
        !parse_count(label_of("%.*s", digits.length, digits.text).text, &kernel.id))
        return;

    /* The source is an expression, such as str(ROOT / "aiv" / "softmax.cpp"). */
    char *const path = last_string(values[KEY_SOURCE]);
    const char *const dot = path ? strrchr(basename(path), '.') : NULL;
    kernel.source = dot && dot > basename(path) ? basename(path) : NULL;
    char *name = values[KEY_NAME].tokens == 1 ? last_string(values[KEY_NAME]) : NULL;
    if (!name && kernel.source)
        name = memory_format("%.*s", (int)(dot - kernel.source), kernel.source);
    kernel.name = name;
    if (name)
        name_file_add_kernel(file, kernel);
    free(name);
    free(path);
}

/* A token is part of the value that each bracket around it is reading. */
static void add_to_values(struct config_reader *reader, struct token token)
{
    for (struct bracket *at = reader->open; at < reader->open + reader->depth; at++) {
        struct value *const value = &at->values[at->key];
        value->tokens++;
        if (token.kind == TOKEN_STRING || (token.kind == TOKEN_WORD && at->key != KEY_SOURCE))
            value->last_literal = token;
    }
}

static bool take_token(struct config_reader *reader, struct token token, struct token previous)
{
    struct bracket *const inner = reader->depth > 0 ? &reader->open[reader->depth - 1] : NULL;
    if (is_sign(token, "{[(")) {
        if (reader->depth == NESTING_LIMIT)
            return false;
        add_to_values(reader, token);
        reader->open[reader->depth++] = (struct bracket){.key = KEY_OTHER};
    } else if (!inner) {
        if (token.kind == TOKEN_WORD && starts_line(token, previous))
            reader->in_kernels = token_is(token, "KERNELS");
    } else if (is_sign(token, "}])")) {
        add_kernel(reader->in_kernels ? &reader->listed : &reader->others, inner->values);
        reader->depth--;
    } else if (is_sign(token, ",")) {
        inner->key = KEY_OTHER;
    } else if (is_sign(token, ":=") && inner->key == KEY_OTHER) {
        inner->key = key_named(previous);
    } else {
        add_to_values(reader, token);
    }
    return true;
}

static bool copy_kernels(const struct name_file *from, struct name_file *to, struct error *error)
{
    ARRAY_EACH (kernel, &from->kernels) {
        const struct kernel_name *const earlier = name_file_find(to, kernel->id);
        if (earlier && strcmp(earlier->name, kernel->name) != 0)
            return error_set(error, "it gives kernel %" PRId64 " two names, %s and %s", kernel->id,
                             earlier->name, kernel->name);
        if (!earlier)
            name_file_add_kernel(to, *kernel);
    }
    return to->kernels.count > 0 ||
           error_set(error, "it has no kernel with a literal func_id, and a name or a source");
}

bool kernel_config_read(const char *text, struct name_file *file, struct error *error)
{
    struct config_reader *const reader = memory_new(1, sizeof *reader);
    bool fits = true;
    for (struct token token, previous = {0}; fits && (token = next_token(&text)).kind != TOKEN_END;
         previous = token)
        fits = take_token(reader, token, previous);

    const struct name_file *const found =
        reader->listed.kernels.count > 0 ? &reader->listed : &reader->others;
    const bool read = fits ? copy_kernels(found, file, error)
                           : error_set(error, "brackets nest deeper than the limit of 64");
    name_file_free(&reader->listed);
    name_file_free(&reader->others);
    free(reader);
    return read;
}
