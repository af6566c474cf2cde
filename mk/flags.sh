#!/bin/bash
# Prints the dependencies' flags as make variables:  flags.sh PKG-CONFIG OPENVINO-WHEEL MODULE...
set -euo pipefail
pkg_config=$1 wheel=$2
shift 2

has_archive() {
    [[ -f $("$pkg_config" --variable=libdir "$1")/lib$1.a ]]
}

if "$pkg_config" --exists openvino; then
    set -- "$@" openvino
else
    echo "OPENVINO = $wheel"
    echo "OPENVINO_RPATH = -Wl,-rpath,$wheel/libs"
    echo "DEPS_CFLAGS += -isystem $wheel/include"
    echo "DEPS_LIBS += -L$wheel/libs -l:$(basename "$wheel"/libs/libopenvino_c.so.*)"
fi

# src/base/blas.c says why OpenBLAS is linked statically wherever it can be.
if has_archive openblas && has_archive lapacke; then
    echo "DEPS_LIBS += $("$pkg_config" --libs-only-L openblas lapacke) -l:liblapacke.a -l:libopenblas.a" \
        -l:libgfortran.so.5 -Wl,--wrap={openblas_num_threads_env,blas_memory_alloc,blas_memory_free} \
        -Wl,--undefined=__wrap_openblas_num_threads_env
    echo "OPENBLAS_LICENCES = \$(wildcard" /usr/share/doc/lib{openblas,lapacke}-dev/copyright ")"
else
    echo "DEPS_LIBS += $("$pkg_config" --libs openblas lapacke)"
fi

# As system headers, other people's are spared our warnings. The first module's come first.
echo "DEPS_CFLAGS += $("$pkg_config" --cflags "$@" openblas lapacke | sed -E 's/(^| )-I/\1-isystem /g')"
echo "DEPS_LIBS += $("$pkg_config" --libs "$@")"
