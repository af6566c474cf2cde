# make              the command, build/eigentrack, and the library
# make demo         names the people in a short film, in build/demo/
# make install      also uninstall, with PREFIX and DESTDIR; make deb packs a Debian package
# make bench        times us beside OpenCV; VIDEOS="a.mp4 b.mp4" takes your own
# make test         every test; ONLY=ring runs tests/test_ring.* alone
# make papers       the papers' tables and figures, from the faces in DATA=folder
# make lint         the linters; FILES="a.c b.py" checks those alone
# make fuzz         a short seeded run of each fuzzer; ONLY=name runs one
# make format       lays the sources out; takes FILES too
# make clean        removes what was compiled and keeps the downloads
#
# SANITIZE=address or SANITIZE=thread builds and tests in a folder of its own.
# Settings that should last go in local.mk.
-include local.mk

BUILD ?= build$(SANITIZE:%=/%)
DOWNLOADS ?= build/downloads
CFLAGS ?= $(if $(SANITIZE),-O2,-O3) -g
CASCADE ?= /usr/share/opencv4/haarcascades/haarcascade_frontalface_alt.xml
WERROR ?=

.DELETE_ON_ERROR:
.PHONY: all demo bench clean
all:

include mk/deps.mk

sanitize_address = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
sanitize_thread = -fsanitize=thread
sanitize_fuzzer = $(sanitize_address) -fsanitize=fuzzer-no-link

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
           -Wno-missing-field-initializers -Wno-pass-failed $(WERROR)
CODEGEN = -pthread -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math -fopenmp-simd \
          $(sanitize_$(SANITIZE))
PREPROCESS = -std=c11 -D_GNU_SOURCE -Iinclude $(DEPS_CFLAGS) $(CPPFLAGS)
AVX2 = -mavx2 -mfma

SAY = $(if $(V),,@echo '  $1 $@';)
COMPILE = $(call SAY,CC)$(CC) $(PREPROCESS) $(LOCAL_FLAGS) $(WARNINGS) $(CODEGEN) $(CFLAGS) -MMD -MP
LINK = $(call SAY,LD)$(CC) $(CODEGEN) $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $(filter %.o %.a,$^)
LIBS = $(DEPS_LIBS) -lcsv -lm $(LDLIBS)
LOCAL_LIBS = $(LIBS) $(OPENVINO_RPATH)

FOREIGN = $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),,%_avx2.c)
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(FOREIGN),$(wildcard $1)))

LIBRARY = $(BUILD)/libeigentrack.a
LIBRARY_OBJECTS := $(call objects,src/*/*.c) $(BUILD)/src/face/cascade_table.o
PROGRAMS := $(patsubst tools/%/main.c,$(BUILD)/%,$(wildcard tools/*/main.c))
SAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard samples/*.c))

all: $(LIBRARY) $(PROGRAMS)

# The folders are prerequisites so that a deleted source leaves the archive.
$(LIBRARY): $(LIBRARY_OBJECTS) $(wildcard src/*/)
	$(call SAY,AR)$(RM) $@ && $(AR) rcs $@ $(filter %.o,$^)

.SECONDEXPANSION:
$(PROGRAMS): $(BUILD)/%: $$(call objects,tools/$$*/*.c tools/common/*.c) $(LIBRARY)
	$(LINK) $(LOCAL_LIBS)

$(SAMPLES): %: %.o $(LIBRARY)
	$(LINK) $(LOCAL_LIBS)

# The tools and samples are ordinary clients: src/ is not on their include path.
$(BUILD)/src/%.o: LOCAL_FLAGS += -Isrc
$(BUILD)/tools/%.o: LOCAL_FLAGS += -Itools
$(BUILD)/%_avx2.o: LOCAL_FLAGS += $(AVX2)

# Files that the assembler embeds, which the compiler does not list.
$(BUILD)/src/output/report.o: $(filter-out %.c,$(wildcard src/output/report.*))

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/src/face/cascade_table.o: models/cascade.py $(CASCADE)
	@mkdir -p $(@D)
	@python3 $< $(CASCADE) >$(@:.o=.c)
	$(COMPILE) -c -o $@ $(@:.o=.c)

demo: $(BUILD)/eigentrack | packages-demo $(MEDIA)
	@samples/demo.sh $< $(MEDIA) $(BUILD)/demo

bench: $(BUILD)/eigentrack | $(BASELINE)/installed $(MEDIA) $$(NETS)
	@EIGENTRACK_MODELS=$(NETS) PYTHONPATH=$(BASELINE) $(PYTHON) tools/bench/race.py --program $< \
	    --media $(MEDIA) --cascade $(CASCADE) --out $(BUILD)/bench $(BENCH_FLAGS) $(VIDEOS)

clean:
	$(RM) -r $(filter-out $(DOWNLOADS),$(wildcard $(BUILD)/*))

include mk/test.mk mk/lint.mk mk/install.mk mk/papers.mk mk/calibration.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/src/*/*.d $(BUILD)/tools/*/*.d $(BUILD)/tests/*/*.d)
