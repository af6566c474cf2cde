/* The follower reads frames and the namer reports. With threads to spare, and unless the input is
 * live, the follower runs ahead on one of its own. */
#include "pipeline/analysis.h"

#include "base/ring.h"
#include "pipeline/context.h"
#include "track/follower.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SCENES_AHEAD = 512 }; /* enough to ride out the namer's bursts, and its start */

enum { GIVE_WAY = 5 };

typedef struct job {
    const et_analysis *analysis;
    const et_parts *parts;
    et_reader *reader;
    et_follower *follower;
    et_namer *namer;
    et_ring *scenes;   /* between the two, when the follower has a thread */
    int follow_status; /* how the follower's side ended */
    int read_status;
} job;

static int report_answers(const job *j, const et_frame *lent)
{
    const et_analysis *a = j->analysis;
    et_answer answer;
    int status;
    while (!(status = et_namer_receive(j->namer, &answer))) {
        if (a->on_answer && (status = a->on_answer(a->opaque, &answer)))
            return status;
        if (a->on_frame && lent && (status = a->on_frame(a->opaque, lent, &answer)))
            return status;
    }
    return status == ET_AGAIN || status == ET_END ? ET_OK : status;
}

static int name_scene(const job *j, et_scene *scene, const et_frame *lent)
{
    const int status = et_namer_send(j->namer, scene);
    return status ? status : report_answers(j, lent);
}

static int pass_scenes(const job *j, const et_frame *lent)
{
    int status = ET_OK;
    for (et_scene scene; !status && et_follower_receive(j->follower, &scene);)
        status = j->scenes ? et_ring_put(j->scenes, &scene) : name_scene(j, &scene, lent);
    return status;
}

static int follow_frame(const job *j, et_frame *frame)
{
    /* A live follower is done with a picture when it returns, so it need only borrow it. */
    const bool lend = j->analysis->stream.live;
    et_frame sent = *frame;
    if (lend)
        sent.picture.release = NULL;
    if (lend && j->analysis->on_arrival)
        j->analysis->on_arrival(j->analysis->opaque);
    int status = et_follower_send(j->follower, &sent);
    if (!status)
        status = pass_scenes(j, lend ? frame : NULL);
    if (lend)
        et_picture_release(&frame->picture);
    return status;
}

static void *follow(void *opaque)
{
    job *j = opaque;
    int status = ET_OK;
    for (et_frame frame; !status && !(j->read_status = et_reader_next(j->reader, &frame));)
        status = follow_frame(j, &frame);
    if (!status)
        status = et_follower_flush(j->follower);
    j->follow_status = status ? status : pass_scenes(j, NULL);
    if (j->scenes)
        et_ring_finish(j->scenes);
    return NULL;
}

/* Where cores are few, the follower gives way to the namer. Otherwise it would finish early, and
 * leave the namer to work off the ring alone while the other cores stand idle. */
static void *follow_apart(void *opaque)
{
    const id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + GIVE_WAY);
    return follow(opaque);
}

static void discard_scene(void *scene)
{
    et_scene_free(scene);
}

static int run_apart(job *j)
{
    pthread_t thread;
    int status = et_ring_open(&j->scenes, SCENES_AHEAD, sizeof(et_scene), discard_scene);
    if (status || pthread_create(&thread, NULL, follow_apart, j))
        return ET_ERR_MEMORY;
    if (j->analysis->purpose != ET_FOR_BOXES)
        et_describer_prepare(j->parts->describer, 1);
    for (et_scene scene; !status && !et_ring_get(j->scenes, &scene);)
        status = name_scene(j, &scene, NULL);
    et_ring_finish(j->scenes);
    pthread_join(thread, NULL);
    return status;
}

static int run(job *j)
{
    int status = ET_OK;
    if (j->analysis->threads > 1 && !j->analysis->stream.live)
        status = run_apart(j);
    else
        follow(j);
    if (!status)
        status = j->follow_status;
    if (!status)
        status = et_namer_flush(j->namer);
    if (!status)
        status = report_answers(j, NULL);
    return status || j->read_status == ET_END ? status : j->read_status;
}

int et_analyse(et_context *context, et_reader *reader, const et_analysis *analysis)
{
    job j = {.analysis = analysis, .parts = et_context_parts(context), .reader = reader};
    const bool precise = analysis->purpose == ET_FOR_ENROLMENT || et_reader_facts(reader)->still;
    const et_namer_settings naming = {analysis->purpose, analysis->stream.live,
                                      analysis->stream.thorough, analysis->on_appearance,
                                      analysis->opaque};
    int status =
        et_follower_open(&j.follower, j.parts, et_reader_name(reader), &analysis->stream, precise);
    if (!status)
        status = et_namer_open(&j.namer, j.parts, &naming);
    if (!status)
        status = run(&j);
    et_ring_close(&j.scenes);
    et_namer_close(&j.namer);
    et_follower_close(&j.follower);
    return status;
}
