#include "limits/sample.h"

#include "support/scratch.h"

static void add_capacities(struct buffer *file, const char *key, int rings)
{
    buffer_format(file, "\"%s\": [", key);
    for (int ring = 0; ring < rings; ring++)
        buffer_format(file, "%s1024", ring ? ", " : "");
    buffer_add_text(file, "], ");
}

void sample_add_header(struct buffer *file, int total, int rings)
{
    buffer_format(file, "{\"version\": 6, \"fatal\": false, \"dropped\": 0, \"total\": %d, ",
                  total);
    add_capacities(file, "task_window_max", rings);
    add_capacities(file, "heap_max", rings);
    add_capacities(file, "dep_pool_max", rings);
    buffer_add_text(file, "\"tensormap_max\": 65536}\n");
}

void sample_add_record(struct buffer *file, const char *phase, int line, int depth, int ring)
{
    buffer_format(file,
                  "{\"site\": \"a.cpp:%d\", \"phase\": \"%s\", \"depth\": %d, \"ring\": %d, "
                  "\"task_window_start\": 0, \"task_window_end\": 0, \"heap_start\": 0, "
                  "\"heap_end\": 0, \"dep_pool_start\": 1, \"dep_pool_end\": 1, "
                  "\"tensormap\": 0}\n",
                  line, phase, depth, ring);
}

void sample_add_run(struct buffer *file, int scopes, int sites)
{
    sample_add_header(file, 2 * scopes + 2, 4);
    sample_add_record(file, "begin", 0, 0, 0);
    for (int scope = 0; scope < scopes; scope++) {
        sample_add_record(file, "begin", 1 + scope % sites, 1, 1);
        sample_add_record(file, "end", 1 + scope % sites, 1, 1);
    }
    sample_add_record(file, "end", 0, 0, 0);
}

void sample_write(const char *path, struct buffer *file)
{
    scratch_write(path, buffer_text(file), file->length);
    buffer_free(file);
}
