#include "track/timeline.h"

#include <stdlib.h>
#include <string.h>

void et_scene_free(et_scene *scene)
{
    for (int i = 0; i < scene->marks.count; i++)
        et_glimpse_free(&scene->marks.items[i].glimpse);
    free(scene->marks.items);
    *scene = (et_scene){0};
}

et_mark *et_scene_mark(const et_scene *scene, int64_t trail)
{
    for (int i = 0; i < scene->marks.count; i++)
        if (scene->marks.items[i].trail == trail)
            return &scene->marks.items[i];
    return NULL;
}

void et_scene_erase(et_scene *scene, et_mark *mark)
{
    et_glimpse_free(&mark->glimpse);
    ET_REMOVE(&scene->marks, mark - scene->marks.items);
}

void et_timeline_free(et_timeline *timeline)
{
    for (int i = timeline->gone; i < timeline->scenes.count; i++)
        et_scene_free(&timeline->scenes.items[i]);
    free(timeline->scenes.items);
    *timeline = (et_timeline){0};
}

int et_timeline_push(et_timeline *timeline, et_scene *scene)
{
    const int left = timeline->scenes.count - timeline->gone;
    if (timeline->gone > left) {
        memcpy(timeline->scenes.items, timeline->scenes.items + timeline->gone,
               (size_t)left * sizeof *scene);
        timeline->scenes.count = left;
        timeline->gone = 0;
    }
    if (ET_APPEND(&timeline->scenes, *scene))
        return ET_OK;
    et_scene_free(scene);
    return ET_ERR_MEMORY;
}

et_scene *et_timeline_at(const et_timeline *timeline, int64_t tick)
{
    if (!timeline->scenes.count)
        return NULL;
    const int64_t index = tick - timeline->scenes.items[0].at.tick;
    return index >= timeline->gone && index < timeline->scenes.count
               ? &timeline->scenes.items[index]
               : NULL;
}

bool et_timeline_pop(et_timeline *timeline, double delay, et_scene *scene)
{
    const et_scene *scenes = timeline->scenes.items;
    const int last = timeline->scenes.count - 1;
    if (timeline->gone > last || scenes[last].at.clock - scenes[timeline->gone].at.clock < delay)
        return false;
    *scene = scenes[timeline->gone++];
    return true;
}
