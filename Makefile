PYTHON ?= python3
BIN := .venv/bin
PIP := PYTHONWARNINGS=ignore $(BIN)/python -m pip install --quiet
EDITABLE := --config-settings editable_mode=strict --editable
# Each worker starts its own server. Workers on one server would share its roles.
PYTEST := $(BIN)/pytest $(if $(TDB_TEST_SERVER),,--numprocesses auto --maxprocesses 4)
SOURCE := cli db driver loaders sql

.PHONY: demo test test-all lint docs bench install

demo: install
	@$(BIN)/tdb demo

test: install
	$(PYTEST) -m "not slow"

test-all: install
	$(PYTEST)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/sqlfluff lint --processes 0 sql

docs: install
	$(BIN)/python tests/docs/references.py

# DATA is the folder of real data that docs/benchmarks.md describes.
BENCHMARKS := load_claims iterate daily_refresh distinct_values claim_interfaces \
	accuracy labels auto dated quantities_and_sets airports matching \
	load_wikipedia extraction corpus_interfaces embed first_hour scale \
	search_speed search_quality search_languages checking drafts faults soak
bench: install
	@test -n "$(DATA)" || { echo "Name the data: make bench DATA=DIR"; exit 1; }
	$(PIP) $(EDITABLE) '.[bench,models]'
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py --data "$(DATA)" || exit; done

# A strict editable install links file by file, so it is redone when the list of files changes.
install: .venv/dependencies
	@find $(SOURCE) -type f -not -name '*.pyc' | sort > .venv/files.new
	@test -d build && cmp -s .venv/files.new .venv/files || \
		{ $(PIP) --no-deps --no-build-isolation $(EDITABLE) . && cp .venv/files.new .venv/files; }

.venv/dependencies: pyproject.toml
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) $(EDITABLE) '.[dev]'
	@# A peer to test against. It pins old releases of everything, and needs cairo only to draw.
	$(PIP) --no-deps truthdiscovery==1.0.4
	@touch $@
