#include "track/results_frames.h"

#include "base/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "chunks are little-endian");

enum { CHUNK_BYTES = 1 << 16 };

struct __attribute__((packed)) packed_frame {
    int64_t number;
    double time;
    uint16_t count, cut;
};

struct __attribute__((packed)) packed_face {
    int64_t track;
    et_box box;
    float confidence;
    uint8_t guessed;
};

static bool put(et_bytes *chunk, const void *bytes, int size)
{
    if (!ET_RESERVE(chunk, chunk->count + size))
        return false;
    memcpy(chunk->items + chunk->count, bytes, (size_t)size);
    chunk->count += size;
    return true;
}

static int store_chunk(et_recorder *recorder)
{
    const int status = et_results_add_chunk(recorder->results, recorder->source->id,
                                            recorder->chunks++, &recorder->chunk);
    recorder->chunk.count = 0;
    return status;
}

int et_recorder_add(et_recorder *recorder, const et_answer *answer)
{
    et_footage *source = recorder->source;
    if (!source->frames++)
        source->first_time = answer->time;
    source->last_frame = answer->frame;
    source->last_time = answer->time;
    if (recorder->count_only)
        return ET_OK;

    const struct packed_frame frame = {answer->frame, answer->time, (uint16_t)answer->face_count,
                                       answer->cut};
    bool fits = put(&recorder->chunk, &frame, sizeof frame);
    for (int i = 0; fits && i < answer->face_count; i++) {
        const et_face *face = &answer->faces[i];
        const struct packed_face packed = {face->track, face->box, face->confidence, face->guessed};
        fits = put(&recorder->chunk, &packed, sizeof packed);
    }
    if (!fits)
        return ET_ERR_MEMORY;
    return recorder->chunk.count < CHUNK_BYTES ? ET_OK : store_chunk(recorder);
}

int et_recorder_finish(et_recorder *recorder)
{
    const int status = recorder->chunk.count ? store_chunk(recorder) : ET_OK;
    free(recorder->chunk.items);
    recorder->chunk = (et_bytes){0};
    return status ? status : et_results_add_source(recorder->results, recorder->source);
}

static bool take(et_replay *replay, void *bytes, int size)
{
    if (replay->chunk.count - replay->offset < size)
        return false;
    memcpy(bytes, replay->chunk.items + replay->offset, (size_t)size);
    replay->offset += size;
    return true;
}

static int load_chunk(et_replay *replay)
{
    et_results *results;
    const int status = et_cast_results(replay->cast, replay->reel->kept, &results);
    replay->offset = replay->chunk.count = 0;
    if (status)
        return status;
    return et_results_chunk(results, replay->reel->source.id, replay->chunks++, &replay->chunk);
}

static int damaged(const et_replay *replay)
{
    const et_reel *reel = replay->reel;
    return et_fail(replay->cast->log, ET_ERR_FORMAT, "%s: the frames of %s are damaged",
                   reel->kept ? reel->kept : "results", reel->source.name);
}

static bool is_sane(et_box box)
{
    return fabsf(box.x) + fabsf(box.y) + box.w + box.h < 2.f * ET_MAX_PIXELS && box.w >= 0 &&
           box.h >= 0;
}

static int take_face(et_replay *replay)
{
    struct packed_face packed;
    if (!take(replay, &packed, sizeof packed) || !is_sane(packed.box))
        return damaged(replay);
    const et_role *role = et_cast_role(replay->cast, replay->reel, packed.track);
    if (!role)
        return damaged(replay);
    const et_face face = {
        .track = packed.track,
        .person = role->member->person,
        .name = et_member_name(role->member),
        .distance = role->distance,
        .box = packed.box,
        .confidence = packed.confidence,
        .guessed = packed.guessed,
    };
    return ET_APPEND(&replay->faces, face) ? ET_OK : ET_ERR_MEMORY;
}

int et_replay_next(et_replay *replay, et_answer *answer)
{
    int status = replay->offset < replay->chunk.count ? ET_OK : load_chunk(replay);
    if (status == ET_END && replay->frames < replay->reel->source.frames)
        return damaged(replay);
    if (status)
        return status;
    replay->frames++;
    struct packed_frame frame;
    if (!take(replay, &frame, sizeof frame) || !et_is_moment(frame.number, frame.time))
        return damaged(replay);
    replay->faces.count = 0;
    for (int i = 0; i < frame.count && !status; i++)
        status = take_face(replay);
    *answer =
        (et_answer){frame.number, frame.time, replay->faces.items, replay->faces.count, frame.cut};
    return status;
}

void et_replay_free(et_replay *replay)
{
    free(replay->chunk.items);
    free(replay->faces.items);
    *replay = (et_replay){0};
}

int et_replay_all(et_cast *cast, const et_reel *reel,
                  int (*visit)(void *opaque, const et_reel *reel, const et_answer *answer),
                  void *opaque)
{
    et_replay replay = {.cast = cast, .reel = reel};
    et_answer answer;
    int status, visited = ET_OK;
    while (!visited && !(status = et_replay_next(&replay, &answer)))
        visited = visit(opaque, reel, &answer);
    et_replay_free(&replay);
    return status == ET_END ? ET_OK : status ? status : visited;
}
