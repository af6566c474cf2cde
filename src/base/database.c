#include "base/database.h"

#include "base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAIT_FOR_LOCK_MS = 60000, OWNER_ONLY = S_IRUSR | S_IWUSR };

int et_database_damaged(const et_database *db)
{
    return et_fail(&db->log, ET_ERR_FORMAT, "%s: this %s is damaged", db->path, db->kind->noun);
}

static int refuse_foreign(const et_database *db)
{
    return et_fail(&db->log, ET_ERR_FORMAT, "%s: not an eigentrack %s", db->path, db->kind->noun);
}

static int fail_system(const et_database *db, int cause)
{
    if (cause == ENOMEM)
        return ET_ERR_MEMORY;
    return et_fail(&db->log, cause == ENOENT ? ET_ERR_NOT_FOUND : ET_ERR_IO, "%s: %s", db->path,
                   strerror(cause));
}

int et_database_check(const et_database *db, int result)
{
    switch (result & 0xff) {
    case SQLITE_OK: return ET_OK;
    case SQLITE_NOMEM: return ET_ERR_MEMORY;
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT: return et_database_damaged(db);
    case SQLITE_ERROR: /* a table or a column is missing */
        return et_fail(&db->log, ET_ERR_FORMAT, "%s: this %s is damaged (%s)", db->path,
                       db->kind->noun, sqlite3_errmsg(db->handle));
    case SQLITE_FULL: return fail_system(db, ENOSPC);
    case SQLITE_READONLY:
        return et_fail(&db->log, ET_ERR_IO, "%s: the file or its folder is read-only", db->path);
    case SQLITE_BUSY:
        return et_fail(&db->log, ET_ERR_IO, "%s: another program keeps it locked", db->path);
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        return fail_system(db, sqlite3_system_errno(db->handle) ? sqlite3_system_errno(db->handle)
                                                                : EIO);
    default: return et_fail(&db->log, ET_ERR_IO, "%s: %s", db->path, sqlite3_errmsg(db->handle));
    }
}

static int bind(sqlite3_stmt *statement, int at, const et_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, at, value->integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(statement, at, value->real);
    case SQLITE_TEXT: return sqlite3_bind_text(statement, at, value->bytes, -1, SQLITE_STATIC);
    default: return sqlite3_bind_blob64(statement, at, value->bytes, value->size, SQLITE_STATIC);
    }
}

/* The connection's own list of statements is the cache. */
int et_database_query(et_database *db, const char *sql, const et_value *values, sqlite3_stmt **rows)
{
    sqlite3_stmt *kept = sqlite3_next_stmt(db->handle, NULL);
    while (kept && (sqlite3_stmt_busy(kept) || strcmp(sqlite3_sql(kept), sql) != 0))
        kept = sqlite3_next_stmt(db->handle, kept);
    int result = kept ? SQLITE_OK : sqlite3_prepare_v2(db->handle, sql, -1, &kept, NULL);
    for (int i = 0; result == SQLITE_OK && values && values[i].type; i++)
        result = bind(kept, i + 1, &values[i]);
    *rows = kept;
    return et_database_check(db, result);
}

int et_database_next(et_database *db, sqlite3_stmt *rows)
{
    const int result = sqlite3_step(rows);
    if (result == SQLITE_ROW)
        return ET_OK;
    const int status = result == SQLITE_DONE ? ET_END : et_database_check(db, result);
    sqlite3_reset(rows);
    return status;
}

int et_database_each(et_database *db, const char *sql, const et_value *values,
                     int (*visit)(void *opaque, sqlite3_stmt *row), void *opaque)
{
    sqlite3_stmt *rows;
    int err = et_database_query(db, sql, values, &rows);
    while (!err) {
        err = et_database_next(db, rows);
        if (err == ET_END)
            return ET_OK;
        if (!err && visit)
            err = visit(opaque, rows);
    }
    sqlite3_reset(rows);
    return err;
}

int et_database_run(et_database *db, const char *sql, const et_value *values)
{
    return et_database_each(db, sql, values, NULL, NULL);
}

int et_database_integer(et_database *db, const char *sql, const et_value *values, int64_t *integer)
{
    sqlite3_stmt *rows;
    int err = et_database_query(db, sql, values, &rows);
    if (!err)
        err = et_database_next(db, rows);
    if (!err)
        *integer = sqlite3_column_int64(rows, 0);
    sqlite3_reset(rows);
    return err;
}

int et_database_begin(et_database *db)
{
    return et_database_run(db, "BEGIN IMMEDIATE", NULL);
}

int et_database_end(et_database *db, int status)
{
    if (!status)
        status = et_database_run(db, "COMMIT", NULL);
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return status;
}

void et_database_set_tentative(et_database *db, bool on)
{
    if (on)
        db->muted = db->log;
    db->log = on ? (et_log){0} : db->muted;
    sqlite3_busy_timeout(db->handle, on ? 0 : WAIT_FOR_LOCK_MS);
}

static int run_script(et_database *db, const char *sql)
{
    return et_database_check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static int64_t big_endian(const uint8_t *bytes)
{
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Looks before SQLite does, which would recover the journal of a file that is not ours. It reads
 * through SQLite's descriptor, since closing a second one would drop the process's locks. */
static int check_header(et_database *db)
{
    enum { FORMAT_AT = 60, APPLICATION_AT = 68 };
    uint8_t header[100] = {0};
    sqlite3_file *file = NULL;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    if (file->pMethods->xRead(file, header, sizeof header, 0) == SQLITE_IOERR_READ)
        return fail_system(db, EIO);
    if (memcmp(header, "SQLite format 3", 16) != 0 ||
        big_endian(header + APPLICATION_AT) != db->kind->application_id)
        return refuse_foreign(db);
    const int64_t format = big_endian(header + FORMAT_AT);
    if (format > db->kind->format)
        return et_fail(&db->log, ET_ERR_FORMAT,
                       "%s: this %s is of format %lld, and needs a newer eigentrack", db->path,
                       db->kind->noun, (long long)format);
    return format ? ET_OK : et_database_damaged(db);
}

static int connect_to_file(et_database *db, bool create)
{
    const int made = create ? open(db->path, O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY) : -1;
    if (made >= 0)
        close(made);
    struct stat facts;
    if ((create && made < 0 && errno != EEXIST) || stat(db->path, &facts))
        return fail_system(db, errno);
    if (!S_ISREG(facts.st_mode))
        return refuse_foreign(db);
    if (create && !facts.st_size)
        (void)chmod(db->path, OWNER_ONLY); /* some file systems have no modes */
    /* An absolute path is never taken for ":memory:" or a URI. Readers too ask to write, to be
     * able to roll back what a killed writer left; SQLite settles for reading if it must. */
    char *absolute = realpath(db->path, NULL);
    if (!absolute)
        return fail_system(db, errno);
    const int result = sqlite3_open_v2(absolute, &db->handle, SQLITE_OPEN_READWRITE, NULL);
    free(absolute);
    const int err = et_database_check(db, result);
    return err || !facts.st_size ? err : check_header(db);
}

static int configure(et_database *db)
{
    sqlite3_busy_timeout(db->handle, WAIT_FOR_LOCK_MS);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return run_script(db, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;"
                          "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                          "PRAGMA synchronous = EXTRA");
}

/* Another process may be doing the same, so it looks again once it holds the lock. */
static int create_schema(et_database *db)
{
    char stamp[96];
    (void)snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   db->kind->application_id, db->kind->format);
    int64_t format = 0;
    int err = et_database_begin(db);
    if (!err)
        err = et_database_integer(db, "PRAGMA user_version", NULL, &format);
    if (!err && !format)
        err = run_script(db, stamp);
    if (!err && !format)
        err = run_script(db, db->kind->schema);
    return et_database_end(db, err);
}

static int check_contents(et_database *db, et_database_mode mode)
{
    int64_t format, sound = 1;
    int err = et_database_integer(db, "PRAGMA user_version", NULL, &format);
    if (err)
        return err;
    if (!format && (mode == ET_DATABASE_CREATE || mode == ET_DATABASE_TEMPORARY))
        return create_schema(db);
    if (!format)
        return et_fail(&db->log, ET_ERR_FORMAT, "%s: an empty file, not an eigentrack %s", db->path,
                       db->kind->noun);
    if (mode != ET_DATABASE_READ)
        err = et_database_integer(db, "SELECT quick_check = 'ok' FROM pragma_quick_check", NULL,
                                  &sound);
    return sound ? err : et_database_damaged(db);
}

int et_database_open(et_database **database, const char *path, const et_database_kind *kind,
                     et_database_mode mode, const et_log *log)
{
    const size_t path_size = strlen(path) + 1;
    et_database *db = *database = calloc(1, sizeof *db + path_size);
    if (!db)
        return ET_ERR_MEMORY;
    memcpy(db->path, path, path_size);
    db->kind = kind;
    db->log = log ? *log : (et_log){0};
    int err = mode == ET_DATABASE_TEMPORARY ? et_database_check(db, sqlite3_open("", &db->handle))
                                            : connect_to_file(db, mode == ET_DATABASE_CREATE);
    if (!err)
        err = configure(db);
    if (!err)
        err = check_contents(db, mode);
    if (err)
        et_database_close(database);
    return err;
}

void et_database_close(et_database **database)
{
    et_database *db = *database;
    if (!db)
        return;
    for (sqlite3_stmt *kept; db->handle && (kept = sqlite3_next_stmt(db->handle, NULL));)
        sqlite3_finalize(kept);
    sqlite3_close(db->handle);
    free(db);
    *database = NULL;
}
