# A thin front to the CMake presets.
#   make                  builds build/myriad
#   make demo             builds, finds a simulated robot, and tracks a simulated handstand
#   make test [DATA=DIR]  builds, and runs the tests; DIR holds the real recordings
PRESET ?= release
CMAKE_FLAGS ?=

.PHONY: all demo test configure clean

all: configure
	cmake --build --preset $(PRESET)

demo: all
	build/myriad demo

test: configure
	cmake --build --preset $(PRESET) --target all tests
	ctest --preset $(PRESET)

configure:
	@tools/install-packages
	cmake --preset $(PRESET) --log-level=WARNING $(if $(DATA),-DMYRIAD_DATA="$(DATA)") $(CMAKE_FLAGS)

clean:
	rm -rf build build-sanitize
