#include "profile/read/csv_stream.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

enum {
    LINE_LIMIT = 64 << 10
};

static void read_headings(struct csv_stream *stream, const char *line, size_t length)
{
    const char *const start = text_skip_bom(line, length);
    length -= (size_t)(start - line);
    stream->separator = csv_row_separator(start, length);
    string_list *const headings = &stream->record.headings;
    *headings = csv_row_split(start, length, stream->separator);
    if (csv_row_width(headings) == 0) {
        string_list_free(headings);
        return;
    }
    stream->reader = csv_reader_for(headings);
    stream->is_foreign = !stream->reader;
}

/* The last line may lack its line break. If it also lacks a field, the file was cut inside it. */
static bool read_row(struct csv_stream *stream, bool has_line_break, struct error *error)
{
    struct csv_record *const record = &stream->record;
    const size_t columns = csv_row_width(&record->headings);
    const size_t width = csv_row_width(&record->fields);
    if (width == 0)
        return true;
    if (!has_line_break && record->fields.count < record->headings.count) {
        profile_note(stream->profile, "the CSV file of %s is cut short at byte %" PRId64,
                     stream->reader->title, stream->length);
        stream->profile->cut_at = stream->length;
        return true;
    }
    /* An instruction's detail has commas, and comes last, so it may be there without quotes. */
    const bool ends_in_detail = csv_row_find(&record->headings, "detail") == columns - 1;
    if (record->fields.count < columns || (width > columns && !ends_in_detail)) {
        profile_note(
            stream->profile,
            "line %zu of the CSV file of %s is skipped: it has %zu field%s, under %zu headings",
            record->line, stream->reader->title, width, text_plural((int64_t)width), columns);
        return true;
    }
    record->row++;
    return stream->reader->read(stream->profile, record, error);
}

static bool end_line(struct csv_stream *stream, bool has_line_break, struct error *error)
{
    const char *const line = buffer_text(&stream->pending);
    struct csv_record *const record = &stream->record;
    bool fine = true;
    record->line++;
    if (stream->reader) {
        record->fields = csv_row_split(line, stream->pending.length, stream->separator);
        fine = read_row(stream, has_line_break, error);
        string_list_free(&record->fields);
    } else {
        read_headings(stream, line, stream->pending.length);
    }
    buffer_clear(&stream->pending);
    return fine;
}

bool csv_stream_add(struct csv_stream *stream, const char *bytes, size_t length,
                    struct error *error)
{
    stream->length += (int64_t)length;
    for (const char *const end = bytes + length; bytes < end && !stream->is_foreign;) {
        const char *const line_break = memchr(bytes, '\n', (size_t)(end - bytes));
        buffer_add(&stream->pending, bytes, (size_t)((line_break ? line_break : end) - bytes));
        bytes = line_break ? line_break + 1 : end;
        if (stream->pending.length > LINE_LIMIT && stream->reader)
            return error_set(error, "line %zu is over the limit of 64 KiB",
                             stream->record.line + 1);
        if (stream->pending.length > LINE_LIMIT)
            stream->is_foreign = true;
        else if (line_break && !end_line(stream, true, error))
            return false;
    }
    return true;
}

bool csv_stream_end(struct csv_stream *stream, struct error *error)
{
    return stream->is_foreign || end_line(stream, false, error);
}

void csv_stream_close(struct csv_stream *stream)
{
    string_list_free(&stream->record.headings);
    buffer_free(&stream->pending);
}

bool csv_stream_recognise(const char *bytes, size_t length)
{
    const char *const line_break = memchr(bytes, '\n', length);
    if (line_break)
        length = (size_t)(line_break - bytes);
    struct csv_stream stream = {0};
    if (length <= LINE_LIMIT)
        read_headings(&stream, bytes, length);
    csv_stream_close(&stream);
    return stream.reader != NULL;
}
