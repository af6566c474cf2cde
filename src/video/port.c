#include "video/port.h"

#include "base/log.h"
#include "base/spool.h"
#include "base/util.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16, PIPE_SIZE = 1 << 20, POLL_MS = 100 };

/* Once asked to stop, a writer still goes on for as long as its pipe keeps draining. */
static int wait_for(const et_port *port, short event)
{
    struct pollfd wanted = {.fd = port->fd, .events = event};
    if (event == POLLIN && et_stop_requested(&port->stop))
        return AVERROR_EXIT;
    while (!port->regular && poll(&wanted, 1, POLL_MS) <= 0)
        if (et_stop_requested(&port->stop))
            return AVERROR_EXIT;
    return 0;
}

static int fetch(const et_port *port, uint8_t *bytes, int size, int64_t position)
{
    for (;;) {
        const int error = wait_for(port, POLLIN);
        if (error)
            return error;
        const ssize_t got = port->regular ? pread(port->fd, bytes, (size_t)size, position)
                                          : read(port->fd, bytes, (size_t)size);
        if (got >= 0)
            return got ? (int)got : AVERROR_EOF;
        if (errno != EINTR && errno != EAGAIN)
            return AVERROR(errno);
    }
}

/* What a pipe that is ready takes without blocking. Its pages may be half empty. */
static int room_in_pipe(int fd)
{
    int queued;
    const int size = fcntl(fd, F_GETPIPE_SZ);
    return size < 0 || ioctl(fd, FIONREAD, &queued) ? PIPE_BUF
                                                    : ET_MAX(size / 2 - queued, PIPE_BUF);
}

static int write_bytes(void *opaque, et_av_written bytes, int size)
{
    const et_port *port = opaque;
    for (int done = 0; done < size;) {
        const int error = wait_for(port, POLLOUT);
        if (error)
            return error;
        const int wanted =
            port->regular ? size - done : ET_MIN(size - done, room_in_pipe(port->fd));
        const ssize_t put = write(port->fd, bytes + done, (size_t)wanted);
        if (put < 0 && errno != EINTR && errno != EAGAIN)
            return AVERROR(errno);
        done += (int)ET_MAX(put, 0);
    }
    return size;
}

static int read_bytes(void *opaque, uint8_t *bytes, int size)
{
    et_port *port = opaque;
    int got;
    if (!port->regular && port->position < port->head_size) {
        got = ET_MIN(size, port->head_size - (int)port->position);
        memcpy(bytes, port->head + port->position, (size_t)got);
    } else if ((got = fetch(port, bytes, size, port->position)) < 0) {
        return got;
    }
    port->position += got;
    if (port->spool > 0 && !et_write_all(port->spool, bytes, (size_t)got))
        return port->spool_error = AVERROR(errno);
    return got;
}

static int64_t seek_input(void *opaque, int64_t offset, int whence)
{
    et_port *port = opaque;
    switch (whence & ~AVSEEK_FORCE) {
    case AVSEEK_SIZE: return port->size;
    case SEEK_SET: return offset < 0 ? AVERROR(EINVAL) : (port->position = offset);
    default: return AVERROR(EINVAL);
    }
}

static int64_t seek_output(void *opaque, int64_t offset, int whence)
{
    const et_port *port = opaque;
    const off_t position = lseek(port->fd, offset, whence);
    return position < 0 ? AVERROR(errno) : position;
}

/* Takes over a descriptor, or reports why there is none. */
static int attach(et_port *port, int fd, bool writes, et_stop stop)
{
    struct stat about;
    if (fd < 0)
        return AVERROR(errno);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    *port = (et_port){.fd = fd, .stop = stop};
    if (buffer)
        port->io = avio_alloc_context(buffer, BUFFER_SIZE, writes, port, writes ? NULL : read_bytes,
                                      writes ? write_bytes : NULL, NULL);
    if (!port->io) {
        av_free(buffer);
        close(fd);
        return AVERROR(ENOMEM);
    }
    if (fstat(fd, &about))
        return AVERROR(errno);
    port->regular = S_ISREG(about.st_mode);
    port->size = about.st_size;
    if (S_ISFIFO(about.st_mode))
        (void)fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups for raw video */
    return 0;
}

static void allow_seeking(et_port *port)
{
    port->io->seek = port->io->write_flag ? seek_output : seek_input;
    port->io->seekable = AVIO_SEEKABLE_NORMAL;
}

static int read_head(et_port *port)
{
    while (port->head_size < ET_PORT_HEAD) {
        const int at = port->head_size, got = fetch(port, port->head + at, ET_PORT_HEAD - at, at);
        if (got < 0)
            return got == AVERROR_EOF ? 0 : got;
        port->head_size += got;
    }
    return 0;
}

int et_port_open_input(et_port *port, const char *path, int spool, et_stop stop)
{
    /* O_NONBLOCK: a named pipe would otherwise wait here for its writer, beyond any stop. */
    const int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                                     : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int error = attach(port, fd, false, stop);
    if (error || (error = read_head(port)))
        return error;
    port->spool = spool;
    if (port->regular && spool > 0)
        return et_port_make_seekable(port);
    if (port->regular)
        allow_seeking(port);
    return 0;
}

int et_port_open_output(et_port *port, const char *path, int fd, et_stop stop)
{
    if (fd <= 0 && !strcmp(path, "-"))
        fd = STDOUT_FILENO;
    const int own = fd > 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0)
                           : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const int error = attach(port, own, true, stop);
    if (!error && port->regular && fd != STDOUT_FILENO) /* which a shell may have set to append */
        allow_seeking(port);
    return error;
}

static int copy_to_spool(et_port *port)
{
    int got;
    while ((got = read_bytes(port, port->io->buffer, BUFFER_SIZE)) > 0)
        ;
    if (got != AVERROR_EOF)
        return got;
    if (dup3(port->spool, port->fd, O_CLOEXEC) < 0)
        return AVERROR(errno);
    port->regular = true;
    port->size = port->position;
    port->position = 0;
    allow_seeking(port);
    return 0;
}

int et_port_make_seekable(et_port *port)
{
    if (port->io->seekable)
        return 0;
    const bool temporary = port->spool <= 0;
    const int error = temporary && et_spool_open(&port->spool, NULL, NULL, NULL)
                          ? (port->spool_error = AVERROR(EIO))
                          : copy_to_spool(port);
    if (temporary && port->spool > 0)
        close(port->spool);
    port->spool = 0;
    return error;
}

int et_port_close(et_port *port)
{
    if (!port->io)
        return 0;
    av_freep(&port->io->buffer);
    avio_context_free(&port->io);
    return close(port->fd) ? AVERROR(errno) : 0;
}
