# A thin front to the CMake presets.
#   make                  builds build/myriad
#   make demo             builds, finds a simulated robot, and tracks a simulated handstand
#   make test [DATA=DIR]  builds, and runs the tests; DIR holds the real recordings
#   make test-install     installs the CMake package and the wheel in fresh folders, and tests them
PRESET ?= release
CMAKE_FLAGS ?=
# The tests of installing build everything three times over.
CACHED = CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR="$(CURDIR)" \
         SKBUILD_BUILD_DIR=build-wheel CMAKE_ARGS="$(CMAKE_FLAGS)"

.PHONY: all demo test test-install configure clean

all: configure
	cmake --build --preset $(PRESET)

demo: all
	build/myriad demo

test: configure
	cmake --build --preset $(PRESET) --target all tests
	ctest --preset $(PRESET)

test-install:
	@tools/install-packages ccache git python3-dev python3-venv
	python3 -m venv --clear build/venv
	rm -rf build/dist
	$(CACHED) build/venv/bin/pip wheel --quiet --no-deps --wheel-dir build/dist .
	build/venv/bin/pip install --quiet "$$(echo build/dist/*.whl)[test]"
	$(CACHED) MYRIAD_DATA="$(abspath $(DATA))" build/venv/bin/pytest -rs tests/python tests/install

configure:
	@tools/install-packages
	cmake --preset $(PRESET) --log-level=WARNING $(if $(DATA),-DMYRIAD_DATA="$(DATA)") $(CMAKE_FLAGS)

clean:
	rm -rf build build-sanitize build-wheel
