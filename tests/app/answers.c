#include "app/answers.h"

#include <ctype.h>
#include <string.h>

#include "model/intake/intake.h"
#include "output/html/report_html.h"
#include "output/report/report.h"
#include "support/preview.h"
#include "support/testing.h"
#include "tui/dashboard.h"

typedef void report_writer(FILE *out, const struct session *session, double fail_over);

static char *written_by(report_writer *write, const struct session *session, double fail_over)
{
    char *text = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&text, &length);
    write(out, session, fail_over);
    fclose(out);
    return text;
}

/* Frees `text`. The screen's lines, bars and alert marks count as blanks. */
static char *words_of(char *text, bool is_html)
{
    struct buffer words = {0};
    buffer_add_text(&words, " ");
    for (char *at = text; *at; at++) {
        char letter = isgraph((unsigned char)*at) && *at != '!' ? *at : ' ';
        if (is_html && letter == '<') {
            at += strcspn(at, ">");
            letter = ' ';
        } else if (is_html && letter == '&' && at[1] == '#') {
            letter = (char)strtol(at + 2, &at, 10);
        }
        if (letter != ' ' || words.bytes[words.length - 1] != ' ')
            buffer_add(&words, &letter, 1);
    }
    free(text);
    return buffer_release(&words);
}

static char *every_view(struct session *session)
{
    struct buffer text = {0};
    struct dashboard *const dashboard =
        dashboard_new(&(struct dashboard_setup){.session = session});
    struct preview preview = preview_open(dashboard_screen(dashboard), 240, 100);
    preview_draw(&preview);
    if (session->runs_begun == 1)
        preview_type(&preview, "<End>");
    for (char key[] = "1"; *key <= '9'; ++*key) {
        preview_type(&preview, key);
        buffer_add_text(&text, preview_text(&preview));
    }
    preview_close(&preview);
    dashboard_free(dashboard);
    return buffer_release(&text);
}

struct answers answers_of(struct session *session, double fail_over)
{
    session_match_logs(session);
    char *const json = written_by(report_json_write, session, fail_over);
    const struct answers answers = {
        .text = words_of(written_by(report_text_write, session, fail_over), false),
        .page = words_of(written_by(report_html_write, session, fail_over), true),
        .screen = words_of(every_view(session), false),
        .json = json_tokener_parse(json)};
    free(json);
    assert_non_null(answers.json);
    return answers;
}

void answers_free(struct answers *answers)
{
    free(answers->text);
    free(answers->page);
    free(answers->screen);
    json_object_put(answers->json);
}

const char *answers_field(const struct answers *answers, const char *pointer)
{
    json_object *value = NULL;
    if (json_pointer_get(answers->json, pointer, &value) != 0)
        fail_msg("the JSON has no %s", pointer);
    return value ? json_object_get_string(value) : "null";
}
