/* The gallery's format: opening it, and reading and writing crops and likenesses. */
#include "gallery/records.h"

#include "base/checksum.h"
#include "base/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* docs/gallery.md explains the tables. Files of this format must open in every later version. */
static const et_database_kind gallery_kind = {
    .noun = "gallery",
    .application_id = 0x4554474c, /* "ETGL" */
    .format = 1,
    .schema = "CREATE TABLE gallery (engine TEXT, edition INTEGER NOT NULL);"
              "INSERT INTO gallery VALUES (NULL, random());"
              "CREATE TABLE person (id INTEGER PRIMARY KEY AUTOINCREMENT,"
              " name TEXT NOT NULL UNIQUE, crop_count INTEGER NOT NULL, checksum INTEGER NOT NULL);"
              "CREATE TABLE crop (id INTEGER PRIMARY KEY,"
              " person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,"
              " face_width REAL NOT NULL, quality REAL NOT NULL, pixels BLOB NOT NULL);"
              "CREATE INDEX crop_by_person ON crop (person);"
              "CREATE TABLE likeness ("
              " person INTEGER PRIMARY KEY REFERENCES person ON DELETE CASCADE,"
              " recipe TEXT NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL);"
              "CREATE TABLE source (person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,"
              " digest TEXT NOT NULL, PRIMARY KEY (person, digest)) WITHOUT ROWID;",
};

/* SQLite notices damage to its own structures, but not to the bytes of a blob. */
static uint32_t checksum_crops(const et_crops *crops, int first)
{
    uint32_t sum = 0;
    for (int i = first; i < crops->count; i++)
        sum = et_checksum(sum, crops->items[i].pixels, ET_CROP_PIXELS);
    return sum;
}

int et_records_end_change(et_gallery *gallery, int status)
{
    if (!status)
        status = et_database_run(gallery->db, "UPDATE gallery SET edition = random()", NULL);
    return et_database_end(gallery->db, status);
}

int et_records_find(et_gallery *gallery, const char *name, int64_t *person)
{
    return et_database_integer(gallery->db, "SELECT id FROM person WHERE name = ?",
                               ET_VALUES(et_text(name)), person);
}

const char *et_records_name(sqlite3_stmt *row, int column)
{
    const char *name = (const char *)sqlite3_column_text(row, column);
    char normal[ET_MAX_NAME + 1];
    const bool fits = name && strlen(name) <= ET_MAX_NAME;
    return fits && et_name_normalise(normal, name, NULL) != ET_ERR_ARGUMENT ? name : NULL;
}

typedef struct crop_reading {
    et_database *db;
    et_crops *crops;
    int first;
    int64_t count, checksum; /* as the person's row has them */
} crop_reading;

static int read_crop(void *opaque, sqlite3_stmt *row)
{
    crop_reading *reading = opaque;
    reading->count = sqlite3_column_int64(row, 0);
    reading->checksum = sqlite3_column_int64(row, 1);
    et_crop crop = {.face_width = (float)sqlite3_column_double(row, 2),
                    .quality = (float)sqlite3_column_double(row, 3)};
    const bool possible = isfinite(crop.quality) && isfinite(crop.face_width);
    if (!possible || sqlite3_column_bytes(row, 4) != ET_CROP_PIXELS ||
        reading->crops->count - reading->first == ET_PERSON_CROPS)
        return et_database_damaged(reading->db);
    const void *pixels = sqlite3_column_blob(row, 4);
    if (!pixels)
        return ET_ERR_MEMORY;
    memcpy(crop.pixels, pixels, ET_CROP_PIXELS);
    return et_crops_append(reading->crops, &crop, 1);
}

int et_records_read_crops(et_gallery *gallery, int64_t person, et_crops *crops)
{
    crop_reading reading = {.db = gallery->db, .crops = crops, .first = crops->count};
    const int err = et_database_each(
        gallery->db,
        "SELECT crop_count, checksum, face_width, quality, pixels FROM person"
        " LEFT JOIN crop ON person = person.id WHERE person.id = ? AND crop_count ORDER BY crop.id",
        ET_VALUES(et_integer(person)), read_crop, &reading);
    if (!err && (reading.count != crops->count - reading.first ||
                 reading.checksum != checksum_crops(crops, reading.first)))
        return et_database_damaged(gallery->db);
    return err;
}

static int write_crops(et_database *db, int64_t person, const et_crops *crops)
{
    const et_value id = et_integer(person);
    int err = et_database_run(db, "DELETE FROM likeness WHERE person = ?", ET_VALUES(id));
    if (!err)
        err = et_database_run(db, "DELETE FROM crop WHERE person = ?", ET_VALUES(id));
    for (int i = 0; !err && i < crops->count; i++) {
        const et_crop *crop = &crops->items[i];
        err = et_database_run(db, "INSERT INTO crop VALUES (NULL, ?, ?, ?, ?)",
                              ET_VALUES(id, et_real(crop->face_width), et_real(crop->quality),
                                        et_blob(crop->pixels, ET_CROP_PIXELS)));
    }
    if (err)
        return err;
    return et_database_run(
        db, "UPDATE person SET crop_count = ?, checksum = ? WHERE id = ?",
        ET_VALUES(et_integer(crops->count), et_integer(checksum_crops(crops, 0)), id));
}

int et_records_add_crops(et_gallery *gallery, int64_t person, const et_crops *more)
{
    et_crops crops = {0};
    int err = et_records_read_crops(gallery, person, &crops);
    const uint32_t before = checksum_crops(&crops, 0);
    if (!err)
        err = et_crops_append(&crops, more->items, more->count);
    if (!err)
        err = et_crops_thin(&crops, ET_PERSON_CROPS);
    if (!err && checksum_crops(&crops, 0) != before)
        err = write_crops(gallery->db, person, &crops);
    free(crops.items);
    return err;
}

int et_likeness_of(et_likeness *likeness, et_describer *describer, const et_crops *crops)
{
    *likeness =
        (et_likeness){.recipe = et_describer_recipe(describer), .basis = checksum_crops(crops, 0)};
    return et_likeness_make(describer, crops->items, crops->count, &likeness->bytes,
                            &likeness->size);
}

/* Whether the row's first column is the checksum of its second. */
static int check_likeness(void *db, sqlite3_stmt *row)
{
    const size_t size = (size_t)sqlite3_column_bytes(row, 1);
    const void *bytes = sqlite3_column_blob(row, 1);
    if (!bytes && sqlite3_errcode(sqlite3_db_handle(row)) == SQLITE_NOMEM)
        return ET_ERR_MEMORY;
    const bool sound = bytes && et_checksum(0, bytes, size) == sqlite3_column_int64(row, 0);
    return sound ? ET_OK : et_database_damaged(db);
}

int et_records_read_likeness(et_gallery *gallery, int64_t person, et_likeness *likeness)
{
    sqlite3_stmt *row;
    int err = et_database_query(
        gallery->db, "SELECT checksum, bytes FROM likeness WHERE person = ? AND recipe = ?",
        ET_VALUES(et_integer(person), et_text(likeness->recipe)), &row);
    if (!err)
        err = et_database_next(gallery->db, row);
    if (!err)
        err = check_likeness(gallery->db, row);
    if (!err) {
        likeness->size = (size_t)sqlite3_column_bytes(row, 1);
        likeness->bytes = malloc(likeness->size);
        if (likeness->bytes)
            memcpy(likeness->bytes, sqlite3_column_blob(row, 1), likeness->size);
        else
            err = ET_ERR_MEMORY;
    }
    sqlite3_reset(row);
    return err;
}

int et_records_write_likeness(et_gallery *gallery, int64_t person, const et_likeness *likeness)
{
    return et_database_run(
        gallery->db,
        "REPLACE INTO likeness SELECT id, ?, ?, ? FROM person WHERE id = ? AND checksum = ?",
        ET_VALUES(et_text(likeness->recipe),
                  et_integer(et_checksum(0, likeness->bytes, likeness->size)),
                  et_blob(likeness->bytes, likeness->size), et_integer(person),
                  et_integer(likeness->basis)));
}

static int check_person(void *opaque, sqlite3_stmt *row)
{
    et_gallery *gallery = opaque;
    et_crops crops = {0};
    const int err = et_records_read_crops(gallery, sqlite3_column_int64(row, 0), &crops);
    free(crops.items);
    return err || (crops.count && et_records_name(row, 1)) ? err : et_database_damaged(gallery->db);
}

static int check_everyone(et_gallery *gallery)
{
    et_database *db = gallery->db;
    const int err = et_database_each(db, "SELECT id, name FROM person ORDER BY id", NULL,
                                     check_person, gallery);
    return err ? err
               : et_database_each(db, "SELECT checksum, bytes FROM likeness", NULL, check_likeness,
                                  db);
}

/* A gallery that nobody was ever enrolled in has no engine yet, and takes `otherwise`. */
static int read_engine(et_gallery *gallery, et_engine otherwise)
{
    int64_t engine = -1;
    const int err =
        et_database_integer(gallery->db,
                            "SELECT CASE WHEN engine IS NULL THEN ? WHEN engine = 'neural' THEN ?"
                            " WHEN engine = 'classic' THEN ? ELSE -1 END FROM gallery",
                            ET_VALUES(et_integer(otherwise), et_integer(ET_ENGINE_NEURAL),
                                      et_integer(ET_ENGINE_CLASSIC)),
                            &engine);
    if (err && err != ET_END)
        return err;
    if (engine < 0)
        return et_database_damaged(gallery->db);
    gallery->engine = (et_engine)engine;
    return ET_OK;
}

static int open_gallery(et_gallery **gallery, const char *path, et_database_mode mode,
                        et_engine engine, const et_log *log)
{
    et_gallery *g = *gallery = calloc(1, sizeof *g);
    if (!g)
        return ET_ERR_MEMORY;
    int err = et_database_open(&g->db, path, &gallery_kind, mode, log);
    if (!err)
        err = read_engine(g, engine);
    if (!err && mode != ET_DATABASE_READ)
        err = check_everyone(g);
    if (err)
        et_gallery_close(gallery);
    return err;
}

int et_gallery_open(et_gallery **gallery, const char *path, et_gallery_access access,
                    const et_log *log)
{
    const et_database_mode mode = access == ET_GALLERY_READ ? ET_DATABASE_READ : ET_DATABASE_WRITE;
    return open_gallery(gallery, path, mode, ET_ENGINE_NEURAL, log);
}

int et_gallery_create(et_gallery **gallery, const char *path, et_engine engine, const et_log *log)
{
    return open_gallery(gallery, path, ET_DATABASE_CREATE,
                        engine == ET_ENGINE_DEFAULT ? ET_ENGINE_NEURAL : engine, log);
}

void et_gallery_close(et_gallery **gallery)
{
    if (*gallery)
        et_database_close(&(*gallery)->db);
    free(*gallery);
    *gallery = NULL;
}

et_engine et_gallery_engine(const et_gallery *gallery)
{
    return gallery->engine;
}

int et_gallery_require_engine(const et_gallery *gallery, et_engine engine)
{
    if (engine == ET_ENGINE_DEFAULT || engine == gallery->engine)
        return ET_OK;
    return et_fail(&gallery->db->log, ET_ERR_ARGUMENT,
                   "%s: this gallery was made with the %s engine, not %s", gallery->db->path,
                   et_engine_name(gallery->engine), et_engine_name(engine));
}
