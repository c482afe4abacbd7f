/* Any bytes typed at a dashboard. The first three choose its mode and its size. */
#include "base/clock.h"
#include "fuzz/fuzz.h"
#include "tui/stage.h"
#include "tui/term/input.h"

enum {
    SETTING_BYTES = 3,
    MOST_KEYS = 48
};

static bool save_nothing(void *context, const char *path, struct error *error)
{
    (void)context;
    return error_set(error, "%s", path);
}

static void add_runs(struct stage *stage)
{
    for (int device = 0; device < 2; device++) {
        stage_process(stage, device);
        stage_begin(stage);
        stage->play->time += figure_known(stage->play->time) ? 3 * SECOND : 0;
        (device == 0 ? stage_deadlock : stage_finish)(stage);
        stage_begin(stage);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SETTING_BYTES)
        return 0;
    struct stage *const stage =
        stage_new((struct dashboard_setup){.live = data[0] & 1, .start_saving = save_nothing});
    const struct screen screen = stage->preview.screen;
    stage->play->time = data[0] & 2 ? SECOND : UNKNOWN;
    stage->preview.grid.ascii = data[0] & 4;
    add_runs(stage);
    preview_resize(&stage->preview, 1 + data[1] % 140, 1 + data[2] % 50);

    for (size_t at = SETTING_BYTES, keys = 0; at < size && keys < MOST_KEYS; keys++) {
        int key = INPUT_NONE;
        const size_t used = input_decode((const char *)data + at, size - at, true, &key);
        if (used == 0 || used > size - at)
            abort();
        at += used;
        screen.ops->press(screen.self, key);
        preview_wait(&stage->preview, 300 * MILLISECOND);
    }
    stage_free(stage);
    return 0;
}
