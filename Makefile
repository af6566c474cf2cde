BUILD ?= build
OPENVINO ?= /tmp/x/ov/openvino
PACKAGES = libavformat libavcodec libavdevice libavfilter libswscale libswresample libavutil \
           openblas lapacke sqlite3 jansson libass libcurl libheif libutf8proc
CFLAGS ?= -O2 -g
override CFLAGS += -std=c11 -D_GNU_SOURCE -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes \
    -Wmissing-prototypes -Wvla -Werror -fvisibility=hidden -fno-math-errno -Iinclude -Isrc -MMD \
    $(shell pkg-config --cflags $(PACKAGES)) -isystem $(OPENVINO)/include
LDLIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -L$(OPENVINO)/libs -l:libopenvino_c.so.2651 \
    -Wl,-rpath,$(OPENVINO)/libs
OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/*/*.c))

$(BUILD)/libeigentrack.a: $(OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
