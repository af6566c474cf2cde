/* Turns a net's file into something that OpenVINO can run. For one thread at a time. */
#ifndef ET_FACE_NET_COMPILER_H
#define ET_FACE_NET_COMPILER_H

#include "face/net.h"
#include "face/net_cache.h"

#include <openvino/c/openvino.h>

/* Set the first two, and zero the rest. */
typedef struct et_net_compiler {
    const et_net_settings *settings;
    uint32_t checksum; /* of the net's file */
    ov_core_t *core;
    et_net_cache cache;
} et_net_compiler;

/* Makes one more copy, from the cache if it can. After a failure the compiler is only closed. */
bool et_net_compile(et_net_compiler *compiler, ov_compiled_model_t **compiled);

/* Free the copies first. */
void et_net_compiler_close(et_net_compiler *compiler);

#endif
