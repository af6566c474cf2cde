# What the build and the tests need from elsewhere.

PKG_CONFIG ?= pkg-config
INSTALL_PACKAGES ?= yes
SETUP = INSTALL_PACKAGES=$(INSTALL_PACKAGES) mk/setup.sh

MODULES = libavformat libavcodec libavdevice libavfilter libswscale libswresample libavutil \
          libass libheif sqlite3 jansson libutf8proc zlib libcurl

OPENVINO_WHEEL = $(abspath $(DOWNLOADS))/$(shell grep -o '^openvino==[^ ]*' deps/wheels.txt | tr -s = -)
MEDIA = $(DOWNLOADS)/media
VENV = $(DOWNLOADS)/venv
PYTHON = $(VENV)/bin/python

# Make brings an included file up to date and starts again, so all that follows finds its packages.
ifeq ($(filter clean uninstall,$(MAKECMDGOALS)),)
include $(BUILD)/flags.mk
endif

$(BUILD)/flags.mk: deps/debian.txt mk/deps.mk mk/flags.sh $(wildcard local.mk)
	@mkdir -p $(@D)
	@$(SETUP) packages build
	@$(PKG_CONFIG) --print-errors --exists $(MODULES) openblas lapacke
	@$(PKG_CONFIG) --exists openvino || test -d $(OPENVINO_WHEEL) || $(SETUP) openvino $(OPENVINO_WHEEL)
	@mk/flags.sh '$(PKG_CONFIG)' $(OPENVINO_WHEEL) $(MODULES) >$@

JOBS = $(addprefix packages-,demo deb test check)
.PHONY: $(JOBS)
$(JOBS): packages-%:
	@$(SETUP) packages $*
packages-test: packages-demo packages-deb
packages-check: packages-test

$(MEDIA) $(DOWNLOADS)/quantised:
	@$(SETUP) $(@F) $@

# In a folder of their own, since the tests' readers bring an OpenCV that would overwrite this one.
BASELINE = $(DOWNLOADS)/baseline
$(BASELINE)/installed: deps/bench.txt | $(VENV)/python.installed
	@$(PYTHON) -m pip -q install --no-deps --upgrade --target $(@D) -r $<
	@touch $@

$(VENV)/readers.installed: | $(VENV)/python.installed
$(VENV)/%.installed: deps/%.txt | packages-test
	@test -x $(PYTHON) || python3 -m venv $(VENV)
	@$(PYTHON) -m pip -q install $(if $(filter-out python,$*),--no-deps) -r $<
	@touch $@
