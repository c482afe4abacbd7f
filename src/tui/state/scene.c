#include "tui/state/scene.h"

#include "tui/state/runs.h"

struct scene *scene_new(const struct player *player)
{
    struct scene *const scene = memory_new(1, sizeof *scene);
    scene->source = player_source(player);
    scene->run = player_run(player);
    if (!scene->run)
        return scene;

    player_snapshot(player, &scene->now);
    snapshot_latest(&scene->latest, scene->run);
    verdict_of(&scene->verdict, &scene->now);
    scene->foretold = !scene->now.latest && scene->run->ended &&
                      (!run_is_timed(scene->run) ||
                       (scene->run->failed && !verdict_kind_is_bad(scene->verdict.kind)));
    if (scene->foretold)
        verdict_of(&scene->outcome, &scene->latest);
    return scene;
}

void scene_free(struct scene *scene)
{
    if (scene->run)
        verdict_free(&scene->verdict);
    if (scene->foretold)
        verdict_free(&scene->outcome);
    free(scene);
}
