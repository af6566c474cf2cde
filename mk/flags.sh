#!/bin/bash
# Prints the dependencies' flags as make variables:  flags.sh PKG-CONFIG OPENVINO-WHEEL MODULE...
set -euo pipefail
pkg_config=$1 wheel=$2
shift 2

if "$pkg_config" --exists openvino; then
    set -- "$@" openvino
else
    echo "OPENVINO = $wheel"
    echo "OPENVINO_RPATH = -Wl,-rpath,$wheel/libs"
    echo "DEPS_CFLAGS += -isystem $wheel/include"
    echo "DEPS_LIBS += -L$wheel/libs -l:$(basename "$wheel"/libs/libopenvino_c.so.*)"
fi

# As system headers, other people's are spared our warnings.
echo "DEPS_CFLAGS += $("$pkg_config" --cflags "$@" | sed -E 's/(^| )-I/\1-isystem /g')"
echo "DEPS_LIBS += $("$pkg_config" --libs "$@")"
