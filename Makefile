# `make` builds into .venv, `make run` runs the default study, and `make test` tests.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
SHELL := bash
INSTALL := $(BIN)/pip install --no-build-isolation -Cbuild-dir=build/native --editable

CXX_FILES := $(shell find src tests examples/plugin/src -name '*.cc' -o -name '*.h')
NATIVE_SOURCES := $(filter src/core/% src/embedded/%,$(CXX_FILES)) $(shell find src/core -type d)

.PHONY: build run test test-sanitized omnetpp test-omnetpp soak lint format bench clean

build: .venv/.built

.venv/.tools:
	@echo "Installing the build tools into .venv"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet scikit-build-core nanobind cmake ninja
	@touch $@

# Of pip's account, only the progress is shown, unless it fails. It would also compile the tests
# of each dependency to bytecode, which takes longer than all that we import.
.venv/.built: .venv/.tools pyproject.toml CMakeLists.txt $(wildcard cmake/*) $(NATIVE_SOURCES)
	@echo "Compiling the simulator, which takes a few minutes the first time"
	@set -o pipefail; $(INSTALL) . --verbose --no-compile 2>&1 | tee .venv/install.log \
	    | grep --line-buffered -E '^ *(\[[0-9]+/[0-9]+\]|Installing collected)' || { cat .venv/install.log; false; }
	@$(BIN)/python -m compileall -qq -j 0 -x '/tests?/' .venv/lib scripts
	@touch $@

.venv/.with-%: pyproject.toml | .venv/.built
	$(INSTALL) '.[$*]' --quiet
	@touch $@

run: build
	$(BIN)/loraicn run simulations/mappings/omnetpp.ini -c Overview -o results/overview
	$(BIN)/loraicn plot heatmap results/overview --x interval --y nodes --value success -o results/success.png
	$(BIN)/loraicn plot heatmap results/overview --x interval --y nodes --value latency_mean -o results/latency.png

build/tests/build.ninja: .venv/.tools
	$(BIN)/cmake -S . -B build/tests -G Ninja -DLORAICN_TESTS=ON -DCMAKE_UNITY_BUILD=ON --log-level=WARNING

test: build .venv/.with-test build/tests/build.ninja
	$(BIN)/cmake --build build/tests
	build/tests/core_tests --gtest_brief=1
	$(BIN)/pytest -q -n auto

build/sanitized/build.ninja: .venv/.tools
	$(BIN)/cmake -S . -B build/sanitized -G Ninja -DLORAICN_TESTS=ON -DLORAICN_SANITIZE=ON -DCMAKE_UNITY_BUILD=ON \
	    -DPython_EXECUTABLE=$(BIN)/python -Dnanobind_DIR=$$($(BIN)/python -m nanobind --cmake_dir) --log-level=WARNING

# Python is not built with the sanitizers, so their library is loaded first, and its leaks are ignored.
test-sanitized: build .venv/.with-test build/sanitized/build.ninja
	$(BIN)/cmake --build build/sanitized
	build/sanitized/core_tests --gtest_brief=1
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" ASAN_OPTIONS=detect_leaks=0 \
	    $(BIN)/pytest -q -n auto -p sanitized --capture=sys -m 'not omnetpp' tests/docs/test_studies.py

omnetpp:
	@$(MAKE) --no-print-directory -j$(shell getconf _NPROCESSORS_ONLN) -f src/omnetpp/Makefile

test-omnetpp: build .venv/.with-test omnetpp
	$(BIN)/pytest -q -n auto -m 'omnetpp or inet' --require-omnetpp

soak: build
	$(BIN)/python tests/combinations/soak.py

lint: build .venv/.with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/python .ci/tidy.py

format: .venv/.with-lint
	$(BIN)/ruff format --quiet
	$(BIN)/ruff check --quiet --fix-only
	@$(BIN)/clang-format -i $(CXX_FILES)
	$(BIN)/loraicn params --markdown > docs/parameters.md

bench: build
	@for benchmark in benchmarks/[a-z]*.py; do $(BIN)/python $$benchmark || exit; done

clean:
	rm -rf build .venv
