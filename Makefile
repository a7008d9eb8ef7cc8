# make digitize [FIGURES=dir] [OUT=dir] [FLAGS=...]   read a folder of figures
# make review [OUT=dir]                               look at the results and mend them, in a browser
# make test                                           run the tests, on every core
# make lint                                           ruff, mypy and import-linter
# make bench BENCH=dir                                read a benchmark folder and score it
# make speed FIGURES=dir                              time it beside a plain OCR pass
# make lock                                           renew constraints.txt (needs uv)

PYTHON ?= python3
FIGURES = figures
OUT = outputs
BENCH = ../shared/bench
FLAGS =
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

# The shell reads these from its environment, so a path may hold spaces and quotes.
export FIGURES OUT BENCH

.PHONY: digitize review test lint bench speed lock

digitize: .venv/installed
	$(BIN)/plotlift digitize "$$FIGURES" --out "$$OUT" $(FLAGS)
	@if [ "$$FIGURES" -ef figures ]; then $(BIN)/plotlift check "$$OUT" figures/values.csv --tolerance 0.005; fi

review: .venv/installed
	$(BIN)/plotlift review "$$OUT" $(FLAGS)

test: .venv/installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
		$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(FLAGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: OUT = outputs/bench
bench: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" sh benchmarks/score.sh "$$BENCH" "$$OUT" $(FLAGS)

speed: .venv/installed-speed
	$(BIN)/python benchmarks/speed.py "$$FIGURES" $(FLAGS)

lock:
	uv pip compile --quiet --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("plotlift needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Setting up .venv; the first time takes a minute or two"
	@$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@ .venv/installed
