PYTHON ?= python3
TORCH ?= torch
BIN := .venv/bin
FOLDERS := arena client commandline mazes protocol server system

# Enough to use every library that a plain install brings.
QUICK := tests/protocol tests/commandline tests/system tests/mazes tests/server/net tests/server/requests \
	tests/server/ladder tests/arena/commands/test_run.py tests/arena/contest/test_command.py
TEST_TOOLS := hypothesis jsonschema pytest pytest-twisted pytest-xdist

.PHONY: run test test-select test-versions test-oldest test-newest wine lint bench trainers clean

run: .venv/has-core
	$(BIN)/mine-client play

test: .venv/has-test
	$(BIN)/pytest -n auto --dist worksteal

test-select: .venv/has-test
	MINE_REACTOR=select $(BIN)/pytest -n auto tests/server tests/arena/play/hosted

test-versions: test-oldest test-newest

# Each library at its floor in setup.cfg.
test-oldest: .venv/has-versions
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct -e '.[all]'
	$(BIN)/uv pip install --quiet --python .venv/oldest $(TEST_TOOLS)
	.venv/oldest/bin/pytest -n auto $(QUICK) tests/arena/envs

test-newest: .venv/has-versions
	rm -rf .venv/newest
	micromamba create --yes --quiet --channel conda-forge --prefix $(CURDIR)/.venv/newest python
	$(BIN)/uv pip install --quiet --python .venv/newest/bin/python -e . $(TEST_TOOLS)
	.venv/newest/bin/pytest -n auto $(QUICK)

# From then on, `make test` runs tests/platforms/test_wine.py too.
wine: .venv/wine/ready

.venv/wine/ready: setup.cfg tests/platforms/wine.py | .venv/has-versions
	$(BIN)/python tests/platforms/wine.py

lint: .venv/has-test .venv/has-lint .links node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p diamondmine
	PYTHONPATH=.links $(BIN)/lint-imports
	npm run --silent lint

bench: .venv/has-test .venv/has-bench .venv/pogema/ready
	$(BIN)/python -m benchmarks

trainers: .venv/trainers/ready
	.venv/trainers/bin/python -m pytest tests/arena/envs/recipes.py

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

# POGEMA pins an old Gymnasium, and the trainers are large, so each has an environment of its own.
.venv/pogema/ready: | $(BIN)/pip
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check pogema
	touch $@

.venv/trainers/ready: setup.cfg | $(BIN)/pip
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check $(TORCH)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -e '.[test]' \
		sb3-contrib stable-baselines3 supersuit torchrl
	touch $@

node_modules: package-lock.json
	npm ci --silent --no-audit --no-fund
	touch $@

# mypy, import-linter and editors cannot follow an editable install's import hook.
.links:
	mkdir -p .links/diamondmine
	for folder in $(FOLDERS); do ln -s ../../$$folder .links/diamondmine/$$folder; done
