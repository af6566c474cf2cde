/* Listing, adding, renaming, merging and forgetting people. */
#include "gallery/records.h"

#include "base/log.h"

#include <stdlib.h>

static int refuse_unknown(et_database *db, const char *name)
{
    sqlite3_stmt *row;
    int err = et_database_query(db, "SELECT name FROM person WHERE instr(lower(name), lower(?))",
                                ET_VALUES(et_text(name)), &row);
    if (!err)
        err = et_database_next(db, row);
    if (err == ET_END)
        return et_fail(&db->log, ET_ERR_NOT_FOUND, "%s: nobody is called '%s'", db->path, name);
    if (!err)
        err = et_fail(&db->log, ET_ERR_NOT_FOUND, "%s: nobody is called '%s'; did you mean '%s'?",
                      db->path, name, sqlite3_column_text(row, 0));
    sqlite3_reset(row);
    return err;
}

static int find_typed(et_gallery *gallery, const char *typed, int64_t *person)
{
    char name[ET_MAX_NAME + 1];
    int err = et_name_normalise(name, typed, &gallery->db->log);
    if (!err)
        err = et_records_find(gallery, name, person);
    return err == ET_END ? refuse_unknown(gallery->db, name) : err;
}

int et_gallery_people(et_gallery *gallery, int (*visit)(void *opaque, const et_person *person),
                      void *opaque)
{
    sqlite3_stmt *rows;
    int err = et_database_query(
        gallery->db, "SELECT name, crop_count FROM person ORDER BY name COLLATE NOCASE, name", NULL,
        &rows);
    while (!err && !(err = et_database_next(gallery->db, rows))) {
        const et_person person = {et_records_name(rows, 0), sqlite3_column_int(rows, 1)};
        err = person.name ? visit(opaque, &person) : et_database_damaged(gallery->db);
    }
    sqlite3_reset(rows);
    return err == ET_END ? ET_OK : err;
}

int et_gallery_crops(et_gallery *gallery, const char *name, et_crop **crops, int *count)
{
    et_crops read = {0};
    int64_t person;
    int err = find_typed(gallery, name, &person);
    if (!err)
        err = et_records_read_crops(gallery, person, &read);
    if (!err && !read.count)
        err = refuse_unknown(gallery->db, name);
    if (err)
        free(read.items);
    *crops = err ? NULL : read.items;
    *count = err ? 0 : read.count;
    return err;
}

int et_gallery_known_crops(et_gallery *gallery, const char *name, et_crops *crops)
{
    int64_t person;
    const int err = et_records_find(gallery, name, &person);
    if (err)
        return err == ET_END ? ET_OK : err;
    return et_records_read_crops(gallery, person, crops);
}

int et_gallery_knows_source(et_gallery *gallery, const char *name, const et_digest *source,
                            bool *known)
{
    int64_t count = 0;
    const int err = et_database_integer(
        gallery->db,
        "SELECT count(*) FROM person JOIN source ON person = id WHERE name = ? AND digest = ?",
        ET_VALUES(et_text(name), et_text(source->text)), &count);
    *known = count > 0;
    return err;
}

/* The first person settles the engine, and another process may have brought them meanwhile. */
static int claim_engine(et_gallery *gallery)
{
    et_database *db = gallery->db;
    const et_value *engine = ET_VALUES(et_text(et_engine_name(gallery->engine)));
    int64_t ours = 0;
    int err = et_database_run(db, "UPDATE gallery SET engine = ? WHERE engine IS NULL", engine);
    if (!err)
        err =
            et_database_integer(db, "SELECT count(*) FROM gallery WHERE engine = ?", engine, &ours);
    if (!err && !ours)
        return et_fail(&db->log, ET_ERR_ARGUMENT, "%s: this gallery was made with another engine",
                       db->path);
    return err;
}

static int insert_person(et_database *db, const char *name, int64_t *person)
{
    int64_t count;
    int err = et_database_integer(db, "SELECT count(*) FROM person", NULL, &count);
    if (!err && count >= ET_MAX_PEOPLE)
        return et_fail(&db->log, ET_ERR_LIMIT, "%s: a gallery holds at most %d people", db->path,
                       ET_MAX_PEOPLE);
    if (!err)
        err = et_database_run(db, "INSERT INTO person VALUES (NULL, ?, 0, 0)",
                              ET_VALUES(et_text(name)));
    *person = sqlite3_last_insert_rowid(db->handle);
    return err;
}

int et_gallery_add(et_gallery *gallery, const et_addition *addition)
{
    int64_t person = 0;
    int err = et_database_begin(gallery->db);
    if (!err)
        err = claim_engine(gallery);
    if (!err)
        err = et_records_find(gallery, addition->name, &person);
    if (err == ET_END)
        err = insert_person(gallery->db, addition->name, &person);
    if (!err)
        err = et_records_add_crops(gallery, person, &addition->crops);
    if (!err && addition->likeness.bytes)
        err = et_records_write_likeness(gallery, person, &addition->likeness);
    for (int i = 0; !err && i < addition->sources.count; i++)
        err = et_database_run(
            gallery->db, "INSERT OR IGNORE INTO source VALUES (?, ?)",
            ET_VALUES(et_integer(person), et_text(addition->sources.items[i].text)));
    return et_records_end_change(gallery, err);
}

static int set_name(et_gallery *gallery, int64_t person, const char *name)
{
    et_database *db = gallery->db;
    int64_t holder;
    const int err = et_records_find(gallery, name, &holder);
    if (!err && holder != person)
        return et_fail(&db->log, ET_ERR_EXISTS,
                       "%s: someone is already called '%s'; if it is one person, merge them",
                       db->path, name);
    if (err != ET_END)
        return err;
    return et_database_run(db, "UPDATE person SET name = ? WHERE id = ?",
                           ET_VALUES(et_text(name), et_integer(person)));
}

int et_gallery_rename(et_gallery *gallery, const char *name, const char *new_name)
{
    char normal[ET_MAX_NAME + 1];
    int64_t person;
    int err = et_name_normalise(normal, new_name, &gallery->db->log);
    if (!err)
        err = et_database_begin(gallery->db);
    if (!err)
        err = find_typed(gallery, name, &person);
    if (!err)
        err = set_name(gallery, person, normal);
    return et_records_end_change(gallery, err);
}

/* Hands a person's crops and sources to another. */
static int bequeath(et_gallery *gallery, int64_t person, int64_t heir)
{
    et_crops crops = {0};
    int err = et_records_read_crops(gallery, person, &crops);
    if (!err)
        err = et_records_add_crops(gallery, heir, &crops);
    free(crops.items);
    if (err)
        return err;
    return et_database_run(gallery->db, "UPDATE OR IGNORE source SET person = ? WHERE person = ?",
                           ET_VALUES(et_integer(heir), et_integer(person)));
}

/* Looks everyone up first, so that a name may be given twice. `heir_name` may be NULL. */
static int remove_people(et_gallery *gallery, const char *const *names, int count,
                         const char *heir_name)
{
    int64_t heir = 0, *people = calloc((size_t)count + 1, sizeof *people);
    int err = people ? et_database_begin(gallery->db) : ET_ERR_MEMORY;
    if (!err && heir_name)
        err = find_typed(gallery, heir_name, &heir);
    for (int i = 0; !err && i < count; i++)
        err = find_typed(gallery, names[i], &people[i]);
    for (int i = 0; !err && i < count; i++) {
        if (people[i] == heir)
            continue;
        if (heir)
            err = bequeath(gallery, people[i], heir);
        if (!err)
            err = et_database_run(gallery->db, "DELETE FROM person WHERE id = ?",
                                  ET_VALUES(et_integer(people[i])));
    }
    free(people);
    return et_records_end_change(gallery, err);
}

int et_gallery_merge(et_gallery *gallery, const char *const *names, int count, const char *into)
{
    return remove_people(gallery, names, count, into);
}

/* Deleted rows are overwritten with zeros, but a page may still hold an old copy of a row that has
 * since moved to another. Only rewriting the file is sure to drop those. */
int et_gallery_forget(et_gallery *gallery, const char *const *names, int count)
{
    int err = remove_people(gallery, names, count, NULL);
    if (err)
        return err;
    err = et_database_run(gallery->db, "VACUUM", NULL);
    if (err)
        et_say(&gallery->db->log, ET_LOG_WARNING,
               "%s: they are removed, but traces may stay until the file is rewritten, by "
               "forgetting someone else or by SQLite's VACUUM",
               gallery->db->path);
    return err;
}
