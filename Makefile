PYTHON ?= python3
TORCH ?= torch
BIN := .venv/bin
FOLDERS := arena client commandline mazes protocol server

.PHONY: run test lint bench trainers clean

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
