# Installing and packaging.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

VERSION := $(shell sed -n 's/.*define ET_VERSION "\(.*\)"/\1/p' include/eigentrack/common.h)
SONAME = libeigentrack.so.$(firstword $(subst ., ,$(VERSION)))
SHARED = libeigentrack.so.$(VERSION)
STAGE = $(BUILD)/stage
INSTALLED_PROGRAMS = $(addprefix $(STAGE)/,$(notdir $(PROGRAMS)))

# All that the nets need of Intel's wheel.
OPENVINO_FILES = $(wildcard $(addprefix $(OPENVINO)/libs/,libopenvino.so.* libopenvino_c.so.* \
    libopenvino_onnx_frontend.so.* libopenvino_ir_frontend.so.* \
    libopenvino_*_cpu_plugin.so libtbb.so.*))

# What is installed finds its libraries relative to itself, so it can be moved as a whole.
$(STAGE)/$(SHARED): $(LIBRARY_OBJECTS) mk/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=mk/exports.map,-z,defs \
	    -Wl,-rpath,'$$ORIGIN/eigentrack' $(LIBS)

# Linked anew each time, as the folders may have changed. blas.o is for those that call BLAS too.
.PHONY: install uninstall man deb $(INSTALLED_PROGRAMS)
$(INSTALLED_PROGRAMS): $(STAGE)/%: $$(call objects,tools/$$*/*.c tools/common/*.c src/base/blas.c) \
                                   $(STAGE)/$(SHARED)
	$(LINK) $(STAGE)/$(SHARED) $(LIBS) \
	    -Wl,-rpath,'$$ORIGIN/'"$$(realpath -sm --relative-to='$(BINDIR)' '$(LIBDIR)')"

man: $(PROGRAMS)
	@mk/man.sh $(VERSION) $(STAGE)/man $^

# Outside /usr the loader may not look in LIBDIR, so programs are told where it is.
define PKG_CONFIG_FILE
libdir=$(LIBDIR)
includedir=$(INCLUDEDIR)

Name: eigentrack
Description: Says who is in a video, where and when
Version: $(VERSION)
Cflags: -I$${includedir}
Libs: -L$${libdir} $(if $(filter /usr,$(PREFIX)),,$(RUN_PATH) )-leigentrack
endef
RUN_PATH = -Wl,-rpath,$${libdir}

PUT = install -D -m 644 -t
LIB = $(DESTDIR)$(LIBDIR)
DOC = $(DESTDIR)$(DATADIR)/doc/eigentrack

install: $(INSTALLED_PROGRAMS) man
	$(file >$(STAGE)/eigentrack.pc,$(PKG_CONFIG_FILE))
	install -D -t '$(DESTDIR)$(BINDIR)' $(INSTALLED_PROGRAMS)
	$(PUT) '$(LIB)' $(STAGE)/$(SHARED)
	ln -sf $(SHARED) '$(LIB)/$(SONAME)'
	ln -sf $(SONAME) '$(LIB)/libeigentrack.so'
	$(PUT) '$(LIB)/pkgconfig' $(STAGE)/eigentrack.pc
	$(PUT) '$(DESTDIR)$(INCLUDEDIR)/eigentrack' include/eigentrack/*.h
	$(PUT) '$(DESTDIR)$(DATADIR)/man/man1' $(STAGE)/man/*.1
	$(PUT) '$(DOC)' LICENSE models/cascade-licence.txt $(wildcard *.md)
	$(PUT) '$(DOC)/docs' $(wildcard docs/*.*)
	$(if $(OPENBLAS_LICENCES),cat $(OPENBLAS_LICENCES) >'$(DOC)/openblas-licence.txt')
ifdef OPENVINO
	$(PUT) '$(LIB)/eigentrack' $(OPENVINO_FILES)
	$(PUT) '$(DOC)/openvino' $(OPENVINO)/licenses/LICENSE $(OPENVINO)/licenses/licensing/*
endif

uninstall:
	$(RM) $(foreach name,$(notdir $(PROGRAMS)),'$(DESTDIR)$(BINDIR)/$(name)' \
	    '$(DESTDIR)$(DATADIR)/man/man1/$(name).1' '$(DESTDIR)$(DATADIR)/man/man1/$(name)'-*.1)
	$(RM) '$(LIB)'/libeigentrack.so* '$(LIB)/pkgconfig/eigentrack.pc'
	$(RM) -r '$(LIB)/eigentrack' '$(DESTDIR)$(INCLUDEDIR)/eigentrack' '$(DOC)'

deb: | packages-deb
	@$(RM) -r $(BUILD)/debian
	@$(MAKE) --no-print-directory -s install PREFIX=/usr DESTDIR=$(BUILD)/debian/eigentrack \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)
	@mk/deb.sh $(VERSION) $(BUILD)
