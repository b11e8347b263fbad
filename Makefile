PYTHON ?= $(shell command -v python3.11 || echo python3)
PORT ?= 8000

BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install -qq --disable-pip-version-check --constraint constraints.txt

.PHONY: demo install test pytest lint format catalogues screenshots constraints room

demo: .venv/installed-server
	@exec $(BIN)/mien demo --port $(PORT)

install: .venv/installed-dev

test: lint pytest

# The slowest tests go first. They wait a lot, so three processes keep two cores busy.
pytest: install
	@sh .ci/system-packages
	$(BIN)/python -m compileall -q benchmarks devices harness healthcare recognition
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=3 --dist=loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

format: install
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

catalogues: install
	$(BIN)/python -m harness.catalogues $(NEW)

screenshots: install
	$(BIN)/python -m docs.screenshots

# All that a room's computer installs, in dist/room. It fails if a pinned package has no wheel for that computer.
ROOM_MACHINE ?= aarch64
ROOM_PYTHON ?= 3.12
room: | $(BIN)/pip
	rm -rf dist/room
	$(BIN)/python -m pip wheel -q --no-deps --wheel-dir dist/room .
	cp constraints.txt dist/room/
	$(BIN)/python -m pip download -q --dest dist/room --constraint constraints.txt --only-binary :all: \
		--python-version $(ROOM_PYTHON) --platform manylinux2014_$(ROOM_MACHINE) \
		--platform manylinux_2_27_$(ROOM_MACHINE) --platform manylinux_2_28_$(ROOM_MACHINE) \
		"$$(echo dist/room/mien-*.whl)[realsense]"

# Pins what is installed now. A local version such as "+cpu" would tie the file to one kind of machine.
constraints:
	echo '# The tested set of packages. Written by `make constraints`.' > constraints.txt
	$(BIN)/python -m pip freeze --exclude-editable --exclude mien | sed 's/+.*//' >> constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Mien needs Python 3.11: make PYTHON=/its/path")'
	$(PYTHON) -m venv .venv

.venv/installed-server: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Mien into .venv, which takes a minute or two..."
	@$(PIP_INSTALL) --editable '.[server]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Mien and its development tools into .venv, which takes a few minutes..."
	@$(PIP_INSTALL) --editable '.[server,realsense,learn,dev]'
	@touch $@ .venv/installed-server
