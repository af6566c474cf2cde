/* Hands everyone's likeness to the matcher, making again those that are out of date. */
#include "gallery/records.h"

#include "base/log.h"
#include "base/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    int64_t person;
    char *name;
    et_likeness likeness; /* without bytes if the person has been forgotten meanwhile */
    bool remade;
} entry;

typedef struct loading {
    pthread_mutex_t lock; /* protects the gallery */
    et_gallery *gallery;
    et_describer *describer;
    ET_ARRAY(entry) entries;
    int stale;
    bool cannot_save;
    et_likeness_visitor *visit;
    void *opaque;
} loading;

static const char read_edition[] = "SELECT edition FROM gallery";

bool et_gallery_changed(et_gallery *gallery)
{
    et_database *db = gallery->db;
    int moved = 0;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved)
        return true;
    sqlite3_db_release_memory(db->handle); /* a file that was copied over ours may fool the cache */
    int64_t edition = 0;
    et_database_set_tentative(db, true);
    const int err = et_database_integer(db, read_edition, NULL, &edition);
    et_database_set_tentative(db, false);
    return err ? err == ET_ERR_FORMAT : edition != gallery->edition;
}

static int list_person(void *opaque, sqlite3_stmt *row)
{
    loading *l = opaque;
    const char *name = et_records_name(row, 1);
    if (!name || l->entries.count == ET_MAX_PEOPLE)
        return et_database_damaged(l->gallery->db);
    const entry e = {.person = sqlite3_column_int64(row, 0), .name = strdup(name)};
    l->stale += sqlite3_column_int(row, 2);
    if (e.name && ET_APPEND(&l->entries, e))
        return ET_OK;
    free(e.name);
    return ET_ERR_MEMORY;
}

static int fetch(void *opaque, int index)
{
    loading *l = opaque;
    entry *e = &l->entries.items[index];
    et_crops crops = {0};
    e->likeness.recipe = et_describer_recipe(l->describer);
    pthread_mutex_lock(&l->lock);
    int err = et_records_read_likeness(l->gallery, e->person, &e->likeness);
    if (err == ET_END)
        err = et_records_read_crops(l->gallery, e->person, &crops);
    pthread_mutex_unlock(&l->lock);
    e->remade = !err && crops.count;
    if (e->remade)
        err = et_likeness_of(&e->likeness, l->describer, &crops);
    free(crops.items);
    return err;
}

/* Saving only spares the next run the work, so a file that is read-only or busy is no failure. */
static void try_to_save(loading *l, const entry *e)
{
    pthread_mutex_lock(&l->lock);
    et_database_set_tentative(l->gallery->db, true);
    l->cannot_save = et_records_write_likeness(l->gallery, e->person, &e->likeness) != ET_OK;
    et_database_set_tentative(l->gallery->db, false);
    pthread_mutex_unlock(&l->lock);
}

static int deliver(void *opaque, int index, int status)
{
    loading *l = opaque;
    const entry *e = &l->entries.items[index];
    if (status || !e->likeness.bytes)
        return status;
    if (e->remade && !l->cannot_save)
        try_to_save(l, e);
    return l->visit(l->opaque, e->name, e->likeness.bytes, e->likeness.size);
}

static void release(void *opaque, int index)
{
    const loading *l = opaque;
    free(l->entries.items[index].likeness.bytes);
}

static int list_everyone(loading *l)
{
    et_database *db = l->gallery->db;
    const int err = et_database_integer(db, read_edition, NULL, &l->gallery->edition);
    if (err)
        return err == ET_END ? et_database_damaged(db) : err;
    return et_database_each(db,
                            "SELECT id, name, recipe IS NOT ? FROM person"
                            " LEFT JOIN likeness ON person = id ORDER BY id",
                            ET_VALUES(et_text(et_describer_recipe(l->describer))), list_person, l);
}

int et_gallery_likenesses(et_gallery *gallery, et_describer *describer, int threads,
                          et_likeness_visitor *visit, void *opaque)
{
    et_database *db = gallery->db;
    loading l = {.lock = PTHREAD_MUTEX_INITIALIZER,
                 .gallery = gallery,
                 .describer = describer,
                 .visit = visit,
                 .opaque = opaque};
    int err = et_database_run(db, "BEGIN", NULL);
    if (!err)
        err = list_everyone(&l);
    if (!err && l.stale) {
        et_say(&db->log, ET_LOG_INFO, "%s: bringing %d %s up to date", db->path, l.stale,
               l.stale == 1 ? "person" : "people");
        err = et_database_end(db, ET_OK); /* this takes long, so let writers in */
    }
    if (!err)
        err = et_jobs_run(&(et_jobs){.count = l.entries.count,
                                     .threads = l.stale ? threads : 1,
                                     .ahead = 16 * threads,
                                     .work = fetch,
                                     .finish = deliver,
                                     .release = release,
                                     .opaque = &l});
    for (int i = 0; i < l.entries.count; i++)
        free(l.entries.items[i].name);
    free(l.entries.items);
    return err || !l.stale ? et_database_end(db, err) : err;
}
