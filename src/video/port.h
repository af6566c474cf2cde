/* Files and pipes for FFmpeg. It never sees their names, so it cannot take one for a protocol or
 * a pattern, and a wait on a pipe can be stopped. Functions return FFmpeg's error codes. */
#ifndef ET_VIDEO_PORT_H
#define ET_VIDEO_PORT_H

#include "video/libav.h"

enum { ET_PORT_HEAD = 64 };

typedef struct et_port {
    AVIOContext *io;
    int fd;
    int spool;    /* if above 0, it gets a copy of what is read; not ours to close */
    bool regular; /* a file, in which we can seek */
    int64_t position, size;
    uint8_t head[ET_PORT_HEAD]; /* the first bytes of an input, then zeros */
    int head_size;
    int spool_error;
    et_stop stop;
} et_port;

/* "-" is a standard stream, and an `fd` above 0 is used in place of the path. The port must stay
 * where it is until it is closed. */
int et_port_open_input(et_port *port, const char *path, int spool, et_stop stop);
int et_port_open_output(et_port *port, const char *path, int fd, et_stop stop);

/* Reads a pipe to its end, into the spool or a temporary file, and goes on from that. */
int et_port_make_seekable(et_port *port);

/* Accepts a zeroed port. */
int et_port_close(et_port *port);

#endif
