# Linters. `make -j lint` runs them side by side, and `make -k lint` goes on after a finding.

FILES ?= $(wildcard include/*/*.h src/*/*.[ch] tools/*/*.[ch] samples/*.c models/*.c tests/*.[ch] tests/*/*.[ch] \
                    $(foreach folder,mk models samples tools tools/* tests tests/*,$(folder)/*.py $(folder)/*.sh) .ci/*)
C_FILES = $(filter %.c %.h,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
TYPED_FILES = $(filter-out tests/test_% tests/conftest.py,$(PYTHON_FILES))
SHELL_FILES = $(filter %.sh .ci/%,$(FILES))
TIDY = $(addprefix tidy/,$(filter-out $(FOREIGN),$(filter %.c,$(FILES))))
ALONE = $(addprefix alone/,$(filter include/%.h,$(FILES)))
LINTERS = lint-layout lint-python lint-shell $(ALONE) $(TIDY)

.PHONY: lint format $(LINTERS)
lint: $(LINTERS)
$(LINTERS) format: | packages-check $(VENV)/python.installed

lint-layout:
	@$(if $(C_FILES),clang-format --dry-run -Werror $(C_FILES))

lint-python:
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff check -q $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff format -q --diff $(PYTHON_FILES))
	@$(if $(TYPED_FILES),$(VENV)/bin/mypy --no-error-summary $(TYPED_FILES))

lint-shell:
	@$(if $(SHELL_FILES),shellcheck $(SHELL_FILES))

# A public header needs nothing before it, in C or in C++.
$(ALONE): alone/%:
	@clang -std=c11 -pedantic $(WARNINGS) -Werror -Iinclude -fsyntax-only -include $* -x c /dev/null
	@clang -std=c++11 -Wall -Werror -Iinclude -fsyntax-only -include $* -x c++ /dev/null

$(TIDY): tidy/%:
	@clang-tidy --quiet $* -- $(PREPROCESS) -Isrc -Itools -Itests $(WARNINGS) -fno-caret-diagnostics \
	    -fopenmp-simd $(if $(filter %_avx2.c,$*),$(AVX2))

format:
	@$(if $(C_FILES),clang-format -i $(C_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff check -q --select I --fix $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff format -q $(PYTHON_FILES))
