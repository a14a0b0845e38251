# A front for CMake's presets. Each target first installs the Debian packages that it lacks.
.PHONY: all demo test sanitize fuzz tsan lint e2e bench clean
.PHONY: release tuned package test-install
.NOTPARALLEL:

export USHER := $(CURDIR)/build/release/usher
# Debian's own interpreter, which is the one that sees Debian's Python packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
UNITTEST := PYTHONPATH=$(CURDIR)/tools:$(CURDIR)/tests $(PYTHON) -m unittest discover --pattern '*_test.py'

# The build that is packaged and measured. BUILD=release is quicker to make.
BUILD := tuned

all: release

release:
	@tools/install-packages build
	@test -f build/release/build.ninja || cmake --preset release
	@cmake --build --preset release --target usher usher_manual

# Compiled twice: the second time by a profile of the first program's work.
tuned:
	@tools/install-packages build test tuned
	cmake --preset instrumented
	cmake --build build/instrumented --target usher
	PYTHONPATH=$(CURDIR)/tools:$(CURDIR)/tests $(PYTHON) -m bench.train \
	  build/instrumented/usher build/instrumented/usher.profdata
	cmake --preset tuned
	cmake --build build/tuned --clean-first --target usher usher_manual
	USHER=$(CURDIR)/build/tuned/usher PYTHONPATH=tools:tests $(PYTHON) -m unittest tests/recorded_test.py

demo: all
	@tools/install-packages solver
	@examples/demo.sh

test:
	@tools/install-packages build test
	cmake --preset release
	cmake --build --preset release
	ctest --preset release
	$(UNITTEST) --start-directory tests

sanitize:
	@tools/install-packages build test lint
	cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --preset sanitize

FUZZ_SECONDS ?= 8
fuzz:
	@tools/install-packages build test lint
	cmake --preset sanitize
	cmake --build --preset sanitize --target fuzzers
	$(PYTHON) fuzz/run --seconds $(FUZZ_SECONDS) $(FUZZERS)

tsan:
	@tools/install-packages build test lint
	cmake --preset tsan
	cmake --build --preset tsan
	ctest --preset tsan
	USHER=$(CURDIR)/build/tsan/usher $(UNITTEST) --start-directory tests/threads

lint:
	@tools/install-packages build test lint
	tools/lint

e2e: all
	@tools/install-packages test e2e
	$(UNITTEST) --start-directory tests/e2e

package: $(BUILD)
	@tools/install-packages package
	cpack --config build/$(BUILD)/CPackConfig.cmake -B build/package

# Installs the .deb on this machine and removes it again, so it needs root or sudo.
test-install:
	$(MAKE) package BUILD=release
	@tools/install-packages test install-test
	$(UNITTEST) --start-directory tests/install

# make bench ONLY="files start" KEEP=/tmp/inputs; bench/run --help names the rows.
bench: $(BUILD)
	@tools/install-packages build test bench
	cmake --preset release
	cmake --build --preset release --target stages
	USHER=$(CURDIR)/build/$(BUILD)/usher bench/run $(ONLY) $(if $(KEEP),--keep "$(KEEP)")

clean:
	rm -rf build
