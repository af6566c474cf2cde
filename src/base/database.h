/* SQLite files of our own kinds: private, versioned, and refused untouched when they are not what
 * they should be. Every failure is logged with the file's name. One thread at a time. */
#ifndef ET_BASE_DATABASE_H
#define ET_BASE_DATABASE_H

#include <eigentrack/common.h>

#include <sqlite3.h>

typedef struct et_database_kind {
    const char *noun; /* for messages: "gallery" */
    int32_t application_id;
    int format; /* the one that we write, and the newest that we read; from 1 */
    const char *schema;
} et_database_kind;

typedef enum et_database_mode {
    ET_DATABASE_READ,      /* finds damage as it reads; can still write if the file allows it */
    ET_DATABASE_WRITE,     /* checks the whole file first */
    ET_DATABASE_CREATE,    /* the same, but a missing or empty file is made, for its owner alone */
    ET_DATABASE_TEMPORARY, /* a new one that has no name on disk; `path` serves only in messages */
} et_database_mode;

typedef struct et_database {
    sqlite3 *handle;
    const et_database_kind *kind;
    et_log log;
    et_log muted; /* the log, while the database is tentative */
    char path[];
} et_database;

/* The kind must outlive the database. */
int et_database_open(et_database **database, const char *path, const et_database_kind *kind,
                     et_database_mode mode, const et_log *log);

/* Rolls back an open transaction. */
void et_database_close(et_database **database);

/* The parameters of a statement, borrowed until it has run:
 *     et_database_run(db, "DELETE FROM person WHERE id = ?", ET_VALUES(et_integer(id))); */
typedef struct et_value {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} et_value;

#define ET_VALUES(...) ((const et_value[]){__VA_ARGS__, {0}})

static inline et_value et_integer(int64_t integer)
{
    return (et_value){.type = SQLITE_INTEGER, .integer = integer};
}

/* NaN is stored as NULL, and so are the null pointers below. */
static inline et_value et_real(double real)
{
    return (et_value){.type = SQLITE_FLOAT, .real = real};
}

static inline et_value et_text(const char *text)
{
    return (et_value){.type = SQLITE_TEXT, .bytes = text};
}

static inline et_value et_blob(const void *bytes, size_t size)
{
    return (et_value){.type = SQLITE_BLOB, .bytes = bytes, .size = size};
}

/* Each of these takes one statement, which is compiled once and kept. `values` may be NULL. */
int et_database_run(et_database *db, const char *sql, const et_value *values);

/* The first column of the first row. Returns ET_END when there is none. */
int et_database_integer(et_database *db, const char *sql, const et_value *values, int64_t *integer);

/* Calls `visit` for each row, until it returns other than ET_OK. It may run other statements. */
int et_database_each(et_database *db, const char *sql, const et_value *values,
                     int (*visit)(void *opaque, sqlite3_stmt *row), void *opaque);

/* The same, pulled: et_database_next returns ET_OK for a row, and ET_END after the last. Call
 * sqlite3_reset on rows that you leave early, and never sqlite3_finalize. */
int et_database_query(et_database *db, const char *sql, const et_value *values,
                      sqlite3_stmt **rows);
int et_database_next(et_database *db, sqlite3_stmt *rows);

/* Starts a transaction that writes, after waiting for any other writer. */
int et_database_begin(et_database *db);

/* Commits, durably, if `status` is ET_OK; else rolls back and returns `status`. */
int et_database_end(et_database *db, int status);

/* For work that may as well fail: while it is on, nothing is logged and no lock is waited for. */
void et_database_set_tentative(et_database *db, bool on);

/* Logs that the file holds something impossible, and returns ET_ERR_FORMAT. */
int et_database_damaged(const et_database *db);

/* Turns the result of a direct call to SQLite into a status, and logs a failure. */
int et_database_check(const et_database *db, int result);

#endif
