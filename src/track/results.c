#include "track/results.h"

#include "base/checksum.h"
#include "track/results_store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const et_database_kind kind = {
    .noun = "results file",
    .application_id = 0x45547273, /* "ETrs" */
    .format = 1,
    .schema = "CREATE TABLE source (id INTEGER PRIMARY KEY, name TEXT, path TEXT, recipe TEXT,"
              "  width INT, height INT, aspect REAL, rate REAL, duration REAL, still INT,"
              "  part_start REAL, part_end REAL, whole INT,"
              "  frames INT, last_frame INT, first_time REAL, last_time REAL);"
              "CREATE TABLE chunk (source INT, number INT, crc INT, frames BLOB,"
              "  PRIMARY KEY (source, number));"
              "CREATE TABLE track (source INT, track INT, first_frame INT, last_frame INT,"
              "  first_time REAL, last_time REAL, quality REAL, crc INT, signature BLOB,"
              "  PRIMARY KEY (source, track));"
              "CREATE TABLE look (source INT, track INT, rank INT,"
              "  face_width REAL, quality REAL, crop BLOB, portrait BLOB,"
              "  PRIMARY KEY (source, track, rank));",
};

#define OF_LOOK " FROM look WHERE source = ? AND track = ? AND rank = ?"

typedef int (*row_visitor)(void *opaque, sqlite3_stmt *row);

static int each(et_results *results, const char *sql, const et_value *values, row_visitor visit,
                void *opaque)
{
    pthread_mutex_lock(&results->lock);
    const int status = et_database_each(results->db, sql, values, visit, opaque);
    pthread_mutex_unlock(&results->lock);
    return status;
}

static int run(et_results *results, const char *sql, const et_value *values)
{
    return each(results, sql, values, NULL, NULL);
}

static int open_as(et_results **results, const char *path, et_database_mode mode, const et_log *log)
{
    *results = malloc(sizeof **results);
    if (!*results)
        return ET_ERR_MEMORY;
    **results = (et_results){.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
    int status = et_database_open(&(*results)->db, path, &kind, mode, log);
    if (!status) /* one transaction for all spares each statement its locks */
        status = run(*results, "BEGIN", NULL);
    if (status)
        et_results_close(results);
    return status;
}

int et_results_create(et_results **results, const et_log *log)
{
    return open_as(results, "the temporary results (in TMPDIR)", ET_DATABASE_TEMPORARY, log);
}

int et_results_open(et_results **results, const char *path, const et_log *log)
{
    return open_as(results, path, ET_DATABASE_READ, log);
}

void et_results_close(et_results **results)
{
    if (!*results)
        return;
    et_database_close(&(*results)->db);
    et_jpeg_close(&(*results)->jpeg);
    free(*results);
    *results = NULL;
}

static et_value checksum(const void *bytes, size_t size)
{
    return et_integer(et_checksum(0, bytes, size));
}

int et_results_add_source(et_results *results, const et_footage *s)
{
    const et_input_facts *facts = &s->facts;
    return run(
        results, "INSERT INTO source VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ET_VALUES(et_integer(s->id), et_text(s->name), et_text(s->path), et_text(s->recipe),
                  et_integer(facts->width), et_integer(facts->height), et_real(facts->aspect),
                  et_real(facts->rate), et_real(facts->duration), et_integer(facts->still),
                  et_real(s->start), et_real(s->end), et_integer(s->whole), et_integer(s->frames),
                  et_integer(s->last_frame), et_real(s->first_time), et_real(s->last_time)));
}

int et_results_add_chunk(et_results *results, int64_t source, int index, const et_bytes *chunk)
{
    return run(results, ET_INSERT_CHUNK,
               ET_VALUES(et_integer(source), et_integer(index),
                         checksum(chunk->items, (size_t)chunk->count),
                         et_blob(chunk->items, (size_t)chunk->count)));
}

static int add_look(et_results *results, int64_t source, const et_appearance *track, int rank)
{
    enum { SIDE = ET_PORTRAIT_SIDE };
    const et_crop *crop = &track->views[rank].crop;
    const et_portrait *portrait = &track->views[rank].portrait;
    const et_image image = {ET_PIXELS_YUV420,
                            SIDE,
                            SIDE,
                            {portrait->luma, portrait->chroma[0], portrait->chroma[1]},
                            {SIDE, SIDE / 2, SIDE / 2}};
    const uint8_t *jpeg;
    size_t size;
    pthread_mutex_lock(&results->lock);
    int status = results->jpeg ? ET_OK : et_jpeg_open(&results->jpeg);
    if (!status)
        status = et_jpeg_encode(results->jpeg, &image, &jpeg, &size);
    if (!status)
        status = run(results, ET_INSERT_LOOK,
                     ET_VALUES(et_integer(source), et_integer(track->track), et_integer(rank),
                               et_real(crop->face_width), et_real(crop->quality),
                               et_blob(crop->pixels, ET_CROP_PIXELS), et_blob(jpeg, size)));
    pthread_mutex_unlock(&results->lock);
    return status;
}

int et_results_add_track(et_results *results, int64_t source, const et_appearance *t, bool views)
{
    int status =
        run(results, ET_INSERT_TRACK,
            ET_VALUES(et_integer(source), et_integer(t->track), et_integer(t->first_frame),
                      et_integer(t->last_frame), et_real(t->first_time), et_real(t->last_time),
                      et_real(t->view_count ? t->views[0].crop.quality : 1),
                      checksum(t->signature, t->signature_size),
                      et_blob(t->signature, t->signature_size)));
    for (int i = 0; !status && (views || !t->signature) && i < t->view_count; i++)
        status = add_look(results, source, t, i);
    return status;
}

typedef struct visitor {
    const et_database *db;
    int (*source)(void *opaque, const et_footage *source);
    int (*track)(void *opaque, const et_appearance *track, float quality);
    void *opaque;
} visitor;

static bool is_sound(const et_footage *s)
{
    const et_input_facts *facts = &s->facts;
    return s->name && s->path && s->recipe && facts->width > 0 && facts->height > 0 &&
           (int64_t)facts->width * facts->height <= ET_MAX_PIXELS && facts->aspect > 1e-3f &&
           facts->aspect < 1e3f && et_is_moment(s->frames, s->first_time) &&
           et_is_moment(s->last_frame, s->last_time) && et_is_moment(0, facts->rate) &&
           et_is_moment(0, facts->duration);
}

static int visit_source(void *opaque, sqlite3_stmt *row)
{
    const visitor *v = opaque;
    const et_footage source = {
        .id = sqlite3_column_int64(row, 0),
        .name = (const char *)sqlite3_column_text(row, 1),
        .path = (const char *)sqlite3_column_text(row, 2),
        .recipe = (const char *)sqlite3_column_text(row, 3),
        .facts.width = sqlite3_column_int(row, 4),
        .facts.height = sqlite3_column_int(row, 5),
        .facts.aspect = (float)sqlite3_column_double(row, 6),
        .facts.rate = sqlite3_column_double(row, 7),
        .facts.duration = sqlite3_column_double(row, 8),
        .facts.still = sqlite3_column_int(row, 9),
        .start = sqlite3_column_double(row, 10),
        .end = sqlite3_column_double(row, 11),
        .whole = sqlite3_column_int(row, 12),
        .frames = sqlite3_column_int64(row, 13),
        .last_frame = sqlite3_column_int64(row, 14),
        .first_time = sqlite3_column_double(row, 15),
        .last_time = sqlite3_column_double(row, 16),
    };
    return is_sound(&source) ? v->source(v->opaque, &source) : et_database_damaged(v->db);
}

int et_results_sources(et_results *results, int (*visit)(void *opaque, const et_footage *source),
                       void *opaque)
{
    return each(results, "SELECT * FROM source ORDER BY id", NULL, visit_source,
                &(visitor){results->db, .source = visit, .opaque = opaque});
}

static int visit_track(void *opaque, sqlite3_stmt *row)
{
    const visitor *v = opaque;
    const et_appearance t = {
        .track = sqlite3_column_int64(row, 0),
        .first_frame = sqlite3_column_int64(row, 1),
        .last_frame = sqlite3_column_int64(row, 2),
        .first_time = sqlite3_column_double(row, 3),
        .last_time = sqlite3_column_double(row, 4),
    };
    if (!et_is_moment(t.first_frame, t.first_time) || !et_is_moment(t.last_frame, t.last_time))
        return et_database_damaged(v->db);
    return v->track(v->opaque, &t, (float)sqlite3_column_double(row, 5));
}

int et_results_tracks(et_results *results, int64_t source,
                      int (*visit)(void *opaque, const et_appearance *track, float quality),
                      void *opaque)
{
    return each(results,
                "SELECT track, first_frame, last_frame, first_time, last_time, quality"
                " FROM track WHERE source = ? ORDER BY track",
                ET_VALUES(et_integer(source)), visit_track,
                &(visitor){results->db, .track = visit, .opaque = opaque});
}

/* What a visitor returns that is neither ET_OK nor a failure which has been logged. */
enum { TAKEN = 1, ALTERED };

/* A second column is the blob's checksum. */
static int take_blob(void *opaque, sqlite3_stmt *row)
{
    et_bytes *bytes = opaque;
    const void *blob = sqlite3_column_blob(row, 0);
    const int size = sqlite3_column_bytes(row, 0);
    if (!size)
        return ET_OK;
    if (!blob || !ET_RESERVE(bytes, size))
        return ET_ERR_MEMORY;
    memcpy(bytes->items, blob, (size_t)size);
    bytes->count = size;
    const bool intact = sqlite3_column_count(row) < 2 ||
                        sqlite3_column_int64(row, 1) == checksum(blob, (size_t)size).integer;
    return intact ? ET_OK : ALTERED;
}

static int read_blob(et_results *results, const char *sql, const et_value *values, et_bytes *bytes)
{
    bytes->count = 0;
    const int status = each(results, sql, values, take_blob, bytes);
    return status == ALTERED ? et_database_damaged(results->db) : status;
}

int et_results_signature(et_results *results, int64_t source, int64_t track, et_bytes *signature)
{
    return read_blob(results, "SELECT signature, crc FROM track WHERE source = ? AND track = ?",
                     ET_VALUES(et_integer(source), et_integer(track)), signature);
}

int et_results_portrait(et_results *results, int64_t source, int64_t track, int rank,
                        et_bytes *jpeg)
{
    return read_blob(results, "SELECT portrait" OF_LOOK,
                     ET_VALUES(et_integer(source), et_integer(track), et_integer(rank)), jpeg);
}

int et_results_chunk(et_results *results, int64_t source, int index, et_bytes *chunk)
{
    const int status =
        read_blob(results, "SELECT frames, crc FROM chunk WHERE source = ? AND number = ?",
                  ET_VALUES(et_integer(source), et_integer(index)), chunk);
    return status || chunk->count ? status : ET_END;
}

static int take_crop(void *opaque, sqlite3_stmt *row)
{
    et_crop *crop = opaque;
    const void *pixels = sqlite3_column_blob(row, 0);
    if (!pixels || sqlite3_column_bytes(row, 0) != ET_CROP_PIXELS)
        return ALTERED;
    memcpy(crop->pixels, pixels, ET_CROP_PIXELS);
    crop->face_width = (float)sqlite3_column_double(row, 1);
    crop->quality = (float)sqlite3_column_double(row, 2);
    return isfinite(crop->face_width) && crop->face_width > 0 && fabsf(crop->quality - 0.5f) <= 0.5f
               ? TAKEN
               : ALTERED;
}

int et_results_crop(et_results *results, int64_t source, int64_t track, int rank, et_crop *crop)
{
    const int status =
        each(results, "SELECT crop, face_width, quality" OF_LOOK,
             ET_VALUES(et_integer(source), et_integer(track), et_integer(rank)), take_crop, crop);
    if (status == ALTERED)
        return et_database_damaged(results->db);
    return status == TAKEN ? ET_OK : status ? status : ET_END;
}
