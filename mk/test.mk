# Tests and fuzzers. pytest runs the cmocka programs too, so there is one count.

ONLY ?= *
TESTS = $(wildcard $(foreach name,$(ONLY),tests/test_$(name).c tests/test_$(name).py))
TEST_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(TESTS)))
FUZZERS = $(patsubst %.c,$(BUILD)/%,$(wildcard $(ONLY:%=tests/fuzz/%.c)))
FUZZ_SECONDS ?= 10

# The published nets where EIGENTRACK_MODELS names them, else stand-ins.
STAND_INS = $(DOWNLOADS)/stand-ins
NETS = $(or $(EIGENTRACK_MODELS),$(STAND_INS))

$(STAND_INS): | $(DOWNLOADS)/quantised $(VENV)/python.installed
	@$(PYTHON) tests/support/stand_ins.py $(DOWNLOADS)/quantised $@

.PHONY: test fuzz
test: all $(TEST_PROGRAMS) $(if $(filter %.py,$(TESTS)),$(SAMPLES)) | $(VENV)/readers.installed $(MEDIA) $(NETS)
	$(if $(TESTS),,$(error No test is called $(ONLY)))
	@ET_TEST_BUILD=$(abspath $(BUILD)) ET_TEST_MEDIA=$(abspath $(MEDIA)) ET_TEST_SANITIZE=$(SANITIZE) \
	    EIGENTRACK_MODELS=$(abspath $(NETS)) $(PYTHON) -m pytest $(sort $(TESTS)) \
	    $(if $(word 3,$(TESTS)),-n auto --maxprocesses 8 --dist loadfile) $(PYTEST_FLAGS)

$(BUILD)/tests/%.o: LOCAL_FLAGS += -Isrc -Itools -Itests
$(call objects,tests/*.c tests/support/*.c): | packages-test

# What tests may call of the tools: all but their main().
$(BUILD)/libtools.a: $(filter-out %/main.o,$(call objects,tools/*/*.c))
	$(call SAY,AR)$(RM) $@ && $(AR) rcs $@ $^

$(TEST_PROGRAMS): %: %.o $(call objects,tests/support/*.c) $(BUILD)/libtools.a $(LIBRARY)
	$(LINK) $(LOCAL_LIBS) -lcmocka

FALLIBLE = $(shell sed -n 's/^FALLIBLE.\(\w*\),.*/\1/p' tests/test_allocation.c) asprintf
$(BUILD)/tests/test_allocation: private LOCAL_LIBS += $(FALLIBLE:%=-Wl,--wrap=%)

$(BUILD)/tests/fuzz/options: private LOCAL_LIBS += -Wl,--wrap=exit
$(FUZZERS): %: %.o $(BUILD)/libtools.a $(LIBRARY)
	$(LINK) -fsanitize=fuzzer $(LOCAL_LIBS)

# Seeds, if any, are in tests/fuzz/NAME/ and a dictionary in tests/fuzz/NAME.dict.
ifeq ($(SANITIZE),fuzzer)
fuzz: $(FUZZERS:%=%.run)
%.run: %
	@mkdir -p $<.corpus
	$(call SAY,FUZZ)$< -seed=1 -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$<- \
	    $(addprefix -dict=,$(wildcard tests/fuzz/$(<F).dict)) $<.corpus $(wildcard tests/fuzz/$(<F)/) \
	    2>$<.log || { tail -n 60 $<.log; false; }
else
fuzz: packages-check
	@$(MAKE) --no-print-directory SANITIZE=fuzzer CC=clang fuzz
endif
