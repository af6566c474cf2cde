/* The inside of results, for the files that implement results.h. */
#ifndef ET_TRACK_RESULTS_STORE_H
#define ET_TRACK_RESULTS_STORE_H

#include "base/database.h"
#include "track/results.h"
#include "video/jpeg.h"

#include <pthread.h>

#define ET_INSERT_CHUNK "INSERT INTO chunk VALUES (?, ?, ?, ?)"
#define ET_INSERT_TRACK "INSERT INTO track VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define ET_INSERT_LOOK "INSERT INTO look VALUES (?, ?, ?, ?, ?, ?, ?)"

struct et_results {
    pthread_mutex_t lock; /* protects all below; recursive, for the sake of visitors */
    et_database *db;
    et_jpeg_encoder *jpeg;
};

#endif
