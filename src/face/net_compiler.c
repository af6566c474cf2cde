#include "face/net_compiler.h"

#include "base/util.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static bool shape_input(const et_net_settings *settings, const ov_model_t *model)
{
    const int64_t side = settings->side ? settings->side : -1;
    ov_dimension_t dimensions[] = {{1, 1}, {3, 3}, {side, side}, {side, side}};
    const ov_partial_shape_t shape = {.rank = {4, 4}, .dims = dimensions};
    return ov_model_reshape_input_by_name(model, settings->input, shape) == OK;
}

static const char *precision(const et_net_settings *settings)
{
#ifdef __x86_64__
    if (settings->half_will_do && __builtin_cpu_supports("avx512bf16"))
        return "bf16";
#endif
    (void)settings;
    return "f32";
}

/* A compiled net suits one file, one build of OpenVINO and one kind of CPU. */
static bool open_cache(et_net_compiler *compiler)
{
    ov_version_t version = {0};
    char *cpu = NULL, name[NAME_MAX], origin[1024];
    const bool known = ov_get_openvino_version(&version) == OK &&
                       ov_core_get_property(compiler->core, "CPU", "FULL_DEVICE_NAME", &cpu) == OK;
    if (known) {
        (void)snprintf(name, sizeof name, "%s-%d", basename(compiler->settings->path),
                       compiler->settings->side);
        (void)snprintf(origin, sizeof origin, "%s %x %s %s %s", name, compiler->checksum,
                       version.buildNumber, cpu, precision(compiler->settings));
        et_net_cache_open(&compiler->cache, name, origin);
    }
    ov_free(cpu);
    ov_version_free(&version);
    return known;
}

static bool open_core(et_net_compiler *compiler)
{
    /* The caller's thread does all the work, and is not pinned. */
    const char *const properties[][2] = {
        {"NUM_STREAMS", "0"},
        {"INFERENCE_NUM_THREADS", "1"},
        {"ENABLE_CPU_PINNING", "NO"},
        {"INFERENCE_PRECISION_HINT", precision(compiler->settings)}};
    /* OpenVINO gives the thread that loads its plugin a signal stack, and unmaps that when the core
     * is freed, from whichever thread. Ours gets its own back, lest it be left one that is gone. */
    stack_t signal_stack;
    sigaltstack(NULL, &signal_stack);
    bool opened = ov_core_create(&compiler->core) == OK;
    for (int i = 0; i < ET_COUNT(properties) && opened; i++)
        opened =
            ov_core_set_property(compiler->core, "CPU", properties[i][0], properties[i][1]) == OK;
    opened = opened && open_cache(compiler); /* the first question about the CPU loads the plugin */
    sigaltstack(&signal_stack, NULL);
    return opened;
}

static bool export_net(void *compiled, const char *path)
{
    return ov_compiled_model_export_model(compiled, path) == OK;
}

bool et_net_compile(et_net_compiler *compiler, ov_compiled_model_t **compiled)
{
    if (!compiler->core && !open_core(compiler))
        return false;
    et_net_cache *cache = &compiler->cache;
    if (et_net_cache_load(cache) &&
        ov_core_import_model(compiler->core, cache->bytes, cache->size, "CPU", compiled) == OK)
        return true;
    ov_model_t *model = NULL;
    const bool made =
        ov_core_read_model(compiler->core, compiler->settings->path, NULL, &model) == OK &&
        shape_input(compiler->settings, model) &&
        ov_core_compile_model(compiler->core, model, "CPU", 0, compiled) == OK;
    ov_model_free(model);
    if (made)
        et_net_cache_save(cache, export_net, *compiled);
    return made;
}

void et_net_compiler_close(et_net_compiler *compiler)
{
    ov_core_free(compiler->core);
    et_net_cache_close(&compiler->cache);
}
