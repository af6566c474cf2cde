#include <eigentrack/common.h>

const char *et_version(void)
{
    return ET_VERSION;
}

const char *et_status_text(int status)
{
    switch (status) {
    case ET_OK: return "success";
    case ET_END: return "end of input";
    case ET_AGAIN: return "nothing yet";
    case ET_ERR_MEMORY: return "out of memory";
    case ET_ERR_ARGUMENT: return "invalid argument";
    case ET_ERR_IO: return "input or output failed";
    case ET_ERR_FORMAT: return "wrong kind of file";
    case ET_ERR_DAMAGED: return "damaged input";
    case ET_ERR_LIMIT: return "past a limit";
    case ET_ERR_NOT_FOUND: return "not found";
    case ET_ERR_EXISTS: return "already exists";
    case ET_ERR_MODELS: return "the nets are missing or unusable";
    case ET_ERR_STOPPED: return "stopped";
    default: return "unknown status";
    }
}

const char *et_engine_name(et_engine engine)
{
    return engine == ET_ENGINE_CLASSIC ? "classic" : "neural";
}
