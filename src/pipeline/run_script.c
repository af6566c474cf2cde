#include "pipeline/run_script.h"

#include "base/log.h"
#include "track/thumbnail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *leaf_of(const char *path)
{
    const char *leaf = path + strlen(path);
    while (leaf > path && leaf[-1] != '/' && leaf[-1] != '\\')
        leaf--;
    return leaf;
}

/* The source that has the input's path or, failing that, the only one with its file name. A pipe
 * has any name. */
static const char *find_source(const et_corrections *corrections, const char *input)
{
    const char *alike = NULL;
    bool unique = true;
    for (int i = 0; i < corrections->rows.count; i++) {
        const char *source = corrections->rows.items[i].source;
        if (!strcmp(source, input))
            return source;
        if (*source && (!strcmp(leaf_of(source), leaf_of(input)) || !strcmp(source, "-") ||
                        !strcmp(input, "-"))) {
            unique &= !alike || alike == source;
            alike = source;
        }
    }
    return unique ? alike : NULL;
}

/* A row that is passed over may be a face that stays uncovered, so none is passed over quietly. */
static int select_rows(et_script *script, const char *input)
{
    const char *source = find_source(&script->corrections, input);
    et_correction *rows = script->corrections.rows.items, other = {0};
    const int count = script->corrections.rows.count;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (rows[i].source == source || !*rows[i].source)
            rows[kept++] = rows[i];
        else if (!other.row)
            other = rows[i];
    }
    script->corrections.rows.count = kept;
    if (other.row && !source)
        return et_fail(script->log, ET_ERR_FORMAT,
                       "%s, row %d: the source is %s, not %s; correct it, or leave it empty",
                       script->path, other.row, other.source, input);
    if (other.row)
        et_say(script->log, ET_LOG_WARNING,
               "%s: passed over %d rows of other sources; the first is row %d, of %s", script->path,
               count - kept, other.row, other.source);
    return ET_OK;
}

static int by_moment(const void *a, const void *b)
{
    const et_correction *x = a, *y = b;
    if (x->frame != y->frame)
        return ET_COMPARE(x->frame, y->frame);
    if (x->start != y->start)
        return ET_COMPARE(x->start, y->start);
    return x->face.track != y->face.track ? ET_COMPARE(x->face.track, y->face.track)
                                          : ET_COMPARE(x->row, y->row);
}

static int by_track(const void *a, const void *b)
{
    const et_correction *x = a, *y = b;
    if (x->face.track != y->face.track)
        return ET_COMPARE(x->face.track, y->face.track);
    if ((x->frame < 0) != (y->frame < 0))
        return ET_COMPARE(y->frame, x->frame);
    return x->face.person != y->face.person ? strcmp(x->face.person, y->face.person)
                                            : by_moment(a, b);
}

static int by_number(const void *a, const void *b)
{
    return ET_COMPARE(((const et_script_track *)a)->face.track,
                      ((const et_script_track *)b)->face.track);
}

/* Where rows were deleted, added or renamed, a track falls into pieces. The first keeps its
 * number. */
static int cut_tracks(et_script *script)
{
    et_correction *rows = script->corrections.rows.items, before = {.face.track = -2};
    const size_t count = (size_t)script->corrections.rows.count;
    qsort(rows, count, sizeof *rows, by_track);
    int64_t highest = ET_MAX(rows[count - 1].face.track, 0), number = 0;
    for (et_correction *row = rows; row < rows + count; row++) {
        const bool alike = row->face.track == before.face.track;
        const bool goes_on = alike && row->face.person == before.face.person && before.frame >= 0 &&
                             row->frame == before.frame + 1;
        if (!goes_on)
            number = alike || row->face.track < 1 ? ++highest : row->face.track;
        before = *row;
        row->face.track = number;
        if (!goes_on && !ET_APPEND(&script->tracks, (et_script_track){.face = row->face}))
            return ET_ERR_MEMORY;
    }
    qsort(rows, count, sizeof *rows, by_moment);
    qsort(script->tracks.items, (size_t)script->tracks.count, sizeof(et_script_track), by_number);
    return ET_OK;
}

int et_script_read(et_script *script, const char *path, const char *input, const et_log *log)
{
    *script = (et_script){.path = path, .log = log};
    FILE *in = fopen(path, "re");
    if (!in)
        return et_fail(log, ET_ERR_IO, "%s: %s", path, strerror(errno));
    int status = et_corrections_read(&script->corrections, in, path, log);
    (void)fclose(in);
    if (!status)
        status = select_rows(script, input);
    return status || !script->corrections.rows.count ? status : cut_tracks(script);
}

void et_script_free(et_script *script)
{
    et_corrections_free(&script->corrections);
    free(script->tracks.items);
    *script = (et_script){0};
}

static et_script_track *track_of(const et_script *script, int64_t number)
{
    return bsearch(&(et_script_track){.face.track = number}, script->tracks.items,
                   (size_t)script->tracks.count, sizeof(et_script_track), by_number);
}

typedef struct performance {
    et_script *script;
    double tick;              /* how long a frame lasts */
    int timed;                /* how many rows have times */
    int next_timed, next_row; /* the first of each kind that is yet to come */
    ET_ARRAY(const et_correction *) due;
    ET_ARRAY(et_face) faces;
    et_cut_finder cuts;
} performance;

/* A row with times is due in every frame that is on screen at some moment between them. */
static bool find_due(performance *p, const et_frame *frame)
{
    const double rounding = 0.001;
    const et_correction *rows = p->script->corrections.rows.items;
    const int count = p->script->corrections.rows.count;
    bool fits = true;
    while (p->next_timed < p->timed && rows[p->next_timed].start < frame->time + p->tick - rounding)
        fits &= ET_APPEND(&p->due, &rows[p->next_timed++]);
    while (p->next_row < count && rows[p->next_row].frame <= frame->number)
        fits &= ET_APPEND(&p->due, &rows[p->next_row++]);
    int kept = 0;
    for (int i = 0; i < p->due.count; i++) {
        const et_correction *row = p->due.items[i];
        if (row->frame < 0 ? frame->time <= row->end + rounding : row->frame == frame->number)
            p->due.items[kept++] = row;
    }
    p->due.count = kept;
    return fits && ET_RESERVE(&p->faces, kept);
}

static int perform(performance *p, const et_frame *frame, const et_analysis *analysis)
{
    et_cut cut = ET_NO_CUT;
    if (!find_due(p, frame) || (frame->picture.plane_count &&
                                et_cut_finder_next(&p->cuts, &frame->picture, frame->time, &cut)))
        return ET_ERR_MEMORY;
    if (p->due.count > ET_MAX_FACES)
        return et_fail(p->script->log, ET_ERR_LIMIT, "%s: more than %d faces in frame %lld",
                       p->script->path, ET_MAX_FACES, (long long)frame->number);
    for (int i = 0; i < p->due.count; i++) {
        const et_face face = p->faces.items[i] = p->due.items[i]->face;
        et_script_track *track = track_of(p->script, face.track);
        if (!track->seen)
            track->appearance =
                (et_appearance){face.track, frame->number, .first_time = frame->time};
        track->seen = true;
        track->appearance.last_frame = frame->number;
        track->appearance.last_time = frame->time;
    }
    return analysis->on_answer(
        analysis->opaque,
        &(et_answer){frame->number, frame->time, p->faces.items, p->due.count, cut == ET_CUT});
}

static int check_all_played(const performance *p)
{
    const et_script *script = p->script;
    const int next = p->next_timed < p->timed ? p->next_timed : p->next_row;
    if (next == script->corrections.rows.count)
        return ET_OK;
    return et_fail(script->log, ET_ERR_FORMAT, "%s, row %d: the input has ended by then",
                   script->path, script->corrections.rows.items[next].row);
}

int et_script_play(et_script *script, et_reader *reader, const et_analysis *analysis, bool whole)
{
    const double rate = et_reader_facts(reader)->rate;
    performance p = {.script = script, .tick = 1 / (rate > 0 ? ET_MIN(rate, 500) : 25)};
    while (p.timed < script->corrections.rows.count &&
           script->corrections.rows.items[p.timed].frame < 0)
        p.next_row = ++p.timed;
    int read = ET_OK, status = ET_OK;
    for (et_frame frame; !status && !(read = et_reader_next(reader, &frame));) {
        status = perform(&p, &frame, analysis);
        et_picture_release(&frame.picture);
    }
    if (read == ET_END && whole)
        status = check_all_played(&p);
    for (int i = 0; !status && i < script->tracks.count; i++)
        if (script->tracks.items[i].seen)
            status = analysis->on_appearance(analysis->opaque, &script->tracks.items[i].appearance);
    free((void *)p.due.items);
    free(p.faces.items);
    script->failure = status;
    return status || read == ET_END ? status : read;
}

int et_script_settle(void *script, const et_track_list *tracks)
{
    int status = ET_OK;
    for (int i = 0; !status && i < tracks->count; i++) {
        et_appearance appearance;
        status = tracks->read(tracks->opaque, i, &appearance);
        if (status)
            break;
        const et_face *face = &track_of(script, appearance.track)->face;
        et_label label = {.named = face->name, .distance = face->distance, .chance = 1};
        (void)snprintf(label.person, sizeof label.person, "%s", face->person);
        status = tracks->label(tracks->opaque, i, &label);
    }
    return status;
}
