/* Merges results, and saves them. */
#include "base/log.h"
#include "base/spool.h"
#include "track/results_store.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct copier {
    et_database *to;
    const char *insert;
    int64_t source;
} copier;

static int copy_row(void *opaque, sqlite3_stmt *row)
{
    const copier *c = opaque;
    sqlite3_stmt *insert;
    int status = et_database_query(c->to, c->insert, ET_VALUES(et_integer(c->source)), &insert);
    for (int i = 1; !status && i < sqlite3_bind_parameter_count(insert); i++)
        status = et_database_check(c->to,
                                   sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i)));
    if (!status)
        status = et_database_next(c->to, insert);
    return status == ET_END ? ET_OK : status;
}

int et_results_copy(et_results *results, et_results *from, const et_footage *source)
{
    static const char *const steps[][2] = {
        {"SELECT * FROM chunk WHERE source = ?", ET_INSERT_CHUNK},
        {"SELECT * FROM track WHERE source = ?", ET_INSERT_TRACK},
        {"SELECT * FROM look WHERE source = ?", ET_INSERT_LOOK},
    };
    et_footage copy = *source;
    int status = et_database_integer(results->db, "SELECT ifnull(max(id), 0) + 1 FROM source", NULL,
                                     &copy.id);
    for (int i = 0; !status && i < ET_COUNT(steps); i++)
        status = et_database_each(from->db, steps[i][0], ET_VALUES(et_integer(source->id)),
                                  copy_row, &(copier){results->db, steps[i][1], copy.id});
    if (!status)
        status = et_results_add_source(results, &copy);
    return status;
}

static int connect_to_spool(void *opaque, const char *path)
{
    return sqlite3_open(path, opaque) == SQLITE_OK ? ET_OK : ET_ERR_MEMORY;
}

static int back_up(et_database *db, sqlite3 *copy)
{
    int result =
        sqlite3_exec(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", NULL, NULL, NULL);
    sqlite3_backup *backup = result ? NULL : sqlite3_backup_init(copy, "main", db->handle, "main");
    if (backup) {
        sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
    }
    return et_database_check(db, sqlite3_errcode(copy));
}

/* SQLite writes only to files that it opened by name, hence the detour through a spool. */
int et_results_save(et_results *results, int fd, const char *name)
{
    sqlite3 *copy = NULL;
    int spool = -1;
    int status = et_database_run(results->db, "COMMIT", NULL);
    if (!status)
        status = et_spool_open(&spool, connect_to_spool, (void *)&copy, &results->db->log);
    if (!status)
        status = back_up(results->db, copy);
    sqlite3_close(copy);
    if (!status && !et_spool_copy(spool, fd))
        status =
            et_fail(&results->db->log, ET_ERR_IO, "%s: cannot write: %s", name, strerror(errno));
    if (spool >= 0)
        close(spool);
    return status;
}
