/* An ONNX net with one float input of three planes, run by OpenVINO. Safe from any thread.
 *
 * A compiled net serves one thread at a time and is slow and large to make, so threads borrow
 * copies from a pool that grows only when they would otherwise wait for one another. */
#ifndef ET_FACE_NET_H
#define ET_FACE_NET_H

#include <eigentrack/common.h>

typedef struct et_net_settings {
    const char *path;
    const char *input; /* the input's name; a static string */
    int side;          /* of a square input, or 0 for any size, which is a little slower */
    int max_copies;
    et_log log;
    bool half_will_do; /* where the CPU has bfloat16 */
} et_net_settings;

typedef struct et_net et_net;
typedef struct et_net_copy et_net_copy;

/* Compiles nothing yet. */
int et_net_open(et_net **net, const et_net_settings *settings);
void et_net_close(et_net **net);

/* Of the net's file. */
uint32_t et_net_checksum(const et_net *net);

/* Compiles so many copies now, unless a thread is at it. A failure shows at the next use. */
void et_net_prepare(et_net *net, int copies);

/* Gives a copy to the caller until et_net_return. After a failure there is none to return. */
int et_net_borrow(et_net *net, et_net_copy **copy);
void et_net_return(et_net_copy **copy);

/* Sets the input's size, and points at its three planes for the caller to fill. */
int et_net_input(et_net_copy *copy, int width, int height, float **planes);
int et_net_run(et_net_copy *copy);

/* An output of the last run, valid until the next. Fails unless it has `count` values. */
int et_net_output(et_net_copy *copy, const char *name, size_t count, const float **values);

#endif
