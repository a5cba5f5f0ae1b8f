# Every target sets up what it needs, and all of that stays inside this folder.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --no-cache-dir --disable-pip-version-check
INSTALL := $(PIP) install --no-compile
# pip would do this on one core, and to the packages' own tests too. Files for other Pythons may fail.
BYTECODE := $(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
LOCK := uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test test-slow lint bench train chaos lock setup

# The workers compile the kernels, while the service already answers.
run: .venv/installed
	@exec $(BIN)/cardfold serve

test:
	@$(MAKE) --no-print-directory --jobs 2 .venv/test-tools setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

# The page in Chromium and Firefox, generated clients, and what starts many processes or plays long.
test-slow: .venv/test-tools .venv/client-tools setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "slow and not alone"
	$(BIN)/pytest -m alone

lint: .venv/test-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench ONLY="war moves"
bench: .venv/bench-tools setup
	$(BIN)/python -m benchmarks $(ONLY)

# The weights of `expert` and the evaluator, a game on each core: see docs/expert.md.
# make train STAGES=exploiter
train: .venv/train-tools setup
	@$(MAKE) --no-print-directory --jobs 2 train-twelve_days train-twelve_days_of_christmas

# Unless malloc keeps what it has, half of the time goes on page faults.
train-%:
	MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000 \
		$(BIN)/python -m training $* $(or $(STAGES),policy evaluator reader)

# make chaos KILLS=20 FAILOVERS=2 CUTS=2 CLUSTER=1 SEED=7
chaos: .venv/test-tools setup
	$(BIN)/python -m tests.chaos --kills $(or $(KILLS),100) --failovers $(or $(FAILOVERS),5) \
		--cuts $(or $(CUTS),5) --cluster $(or $(CLUSTER),3) --seed $(or $(SEED),1)

lock:
	$(LOCK) --quiet --output-file requirements.txt
	$(LOCK) --quiet --output-file requirements-test.txt --extra test --constraint requirements.txt

setup: .venv/installed
	@$(BIN)/python -m compileall -q cardfold schemas service workers
	@$(BIN)/cardfold compile

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardfold needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.txt --editable .
	@$(BYTECODE)
	@touch $@

.venv/test-tools: .venv/installed requirements-test.txt
	$(INSTALL) --requirement requirements-test.txt
	@$(BYTECODE)
	@touch $@

.venv/client-tools: .venv/test-tools examples/typescript/package.json
	$(PIP) install --constraint requirements-test.txt --editable '.[clients]'
	-npm install --silent --no-package-lock --no-audit --no-fund --no-update-notifier \
		--cache .cache/npm --prefix examples/typescript
	@touch $@

.venv/bench-tools: .venv/test-tools
	$(PIP) install --constraint requirements.txt --editable '.[bench]'
	-npm install --silent --no-package-lock --cache .cache/npm --prefix benchmarks/boardgame
	@touch $@

.venv/train-tools: .venv/installed
	$(PIP) install --constraint requirements.txt --editable '.[train]'
	@touch $@
