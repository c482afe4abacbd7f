/* Sharing rows among panes, and the columns of a rolling graph, over many random cases. */
#include "base/clock.h"
#include "tui/pane/pane_layout.h"
#include "tui/stage.h"
#include "tui/state/clock_columns.h"

static int below(uint64_t *generator, int limit)
{
    return (int)random_below(generator, (uint64_t)limit);
}

static void assert_all_have_their_most(const struct pane_rows *asked, const int *given,
                                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_true(asked[i].priority == PRIORITY_SPARE || given[i] == 0 ||
                    given[i] >= asked[i].most);
}

TEST(every_row_is_given_out_and_the_cause_is_never_left_out)
{
    uint64_t generator = 1;
    for (int round = 0; round < 20000; round++) {
        struct pane_rows asked[5];
        int given[COUNT_OF(asked)];
        const int cause = below(&generator, COUNT_OF(asked));
        for (int i = 0; i < (int)COUNT_OF(asked); i++) {
            const int least = below(&generator, 5) + (i == cause);
            const int useful = least + below(&generator, 6);
            const int all = useful + below(&generator, 20);
            const int priority = i == cause ? PRIORITY_CAUSE : -below(&generator, 4);
            asked[i] = (struct pane_rows){
                least, useful, all, all + below(&generator, 9), below(&generator, 2), priority};
        }
        const int title = below(&generator, 2);
        const int height = 2 + below(&generator, 80);
        pane_lay_out(asked, COUNT_OF(asked), height, title, given);

        int taken = 0;
        for (int i = 0; i < (int)COUNT_OF(asked); i++) {
            taken += given[i] > 0 ? title + given[i] : 0;
            assert_true(given[i] == 0 || given[i] >= int_min(asked[i].least, height - title));
            assert_true(asked[i].least > 0 || given[i] == 0);
        }
        for (int i = 0; i < (int)COUNT_OF(asked); i++) {
            if (asked[i].priority == PRIORITY_SPARE && given[i] > 0)
                assert_all_have_their_most(asked, given, COUNT_OF(asked));
        }
        assert_int_equal(taken, height);
        assert_true(given[cause] > 0);
    }
}

TEST(columns_kept_from_earlier_frames_equal_fresh_ones_and_lose_no_peak)
{
    const struct series series[] = {{{RESOURCE_TASK_WINDOW, 3}, METRIC_LEVEL},
                                    {TENSORMAP_POOL, METRIC_LEVEL}};
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct clock_columns kept = {0};
    uint64_t generator = 2;
    const int64_t began = stage->play->time = 1000 * SECOND;
    stage_process(stage, 0);
    stage_begin(stage);
    const struct source *const source = stage->play->session->sources.items[0];
    for (int step = 0; step < 600; step++) {
        const int64_t now = stage->play->time += below(&generator, 900) * MILLISECOND;
        const int tasks = below(&generator, 120);
        stage_work(stage, 1, (uint64_t)tasks, true);
        if (below(&generator, 4) == 0) {
            stage_finish(stage);
            stage_begin(stage);
        }

        struct clock_columns fresh = {0};
        struct clock_columns *const both[] = {&kept, &fresh};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            clock_columns_roll(both[i], began, now, 37);
            clock_columns_measure(both[i], source, now, series, COUNT_OF(series));
        }
        assert_memory_equal(kept.extents.items, fresh.extents.items,
                            37 * COUNT_OF(series) * sizeof(struct extent));
        const int64_t column = now / kept.step - kept.first;
        assert_in_range(column, 0, 36);
        assert_true(clock_columns_extent(&kept, 0, (int)column).max >= tasks);
        clock_columns_free(&fresh);
    }
    assert_true(kept.first * kept.step > began + 60 * SECOND);
    clock_columns_free(&kept);
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_is_given_out_and_the_cause_is_never_left_out),
        cmocka_unit_test(columns_kept_from_earlier_frames_equal_fresh_ones_and_lose_no_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
