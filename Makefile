PYTHON ?= python3
BIN := .venv/bin
FOLDERS := arena client commandline mazes protocol server

.PHONY: run test lint bench clean

run: .venv/has-core
	$(BIN)/mine-client play

test: .venv/has-test
	$(BIN)/pytest -n auto

lint: .venv/has-test .venv/has-lint .links node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p diamondmine
	PYTHONPATH=.links $(BIN)/lint-imports
	npm run --silent lint

bench: .venv/has-test .venv/has-bench
	$(BIN)/python -m benchmarks

clean:
	rm -rf .venv .links node_modules build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-core: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/has-%: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[$*]'
	touch $@ .venv/has-core

node_modules: package-lock.json
	npm ci --silent --no-audit --no-fund
	touch $@

# mypy, import-linter and editors cannot follow an editable install's import hook.
.links:
	mkdir -p .links/diamondmine
	for folder in $(FOLDERS); do ln -s ../../$$folder .links/diamondmine/$$folder; done
