# make digitize [FIGURES=dir] [OUT=dir] [FLAGS=...]   read a folder of figures
# make review [OUT=dir]                               look at the results and mend them, in a browser
# make test                                           run the tests, on every core
# make lint                                           ruff, mypy and import-linter
# make bench BENCH=dir                                read a benchmark folder and score it
# make bench PART=valid|test                          the same for a part of the corpus, as pictures and as paths
# make train MODEL=NAME                               train one of the models that docs/training.md lists
# make calibrate                                      fit the trust model to today's readers; `make trust` only fits
# make speed FIGURES=dir                              time it beside a plain OCR pass
# make lock                                           renew constraints.txt (needs uv)

PYTHON ?= python3
FIGURES = figures
OUT = outputs
BENCH = ../shared/bench
CORPUS = ../shared/corpus
DATA = outputs/training
CHARTS = 4000
FLAGS =
BIN = .venv/bin
GENERATE = $(BIN)/python -m training.generator
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

# The shell reads these from its environment, so a path may hold spaces and quotes.
export FIGURES OUT BENCH DATA
export PLOTLIFT_CORPUS = $(CORPUS)
SCORE = PATH="$(CURDIR)/$(BIN):$$PATH" sh benchmarks/score.sh

.PHONY: digitize review test lint bench train taught calibrate trust speed lock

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
ifdef PART
	$(BIN)/python -m benchmarks.corpus $(PART) outputs/corpus/$(PART)
	$(SCORE) outputs/corpus/$(PART) "$$OUT-$(PART)-images" $(FLAGS)
	$(SCORE) outputs/corpus/$(PART)/vector "$$OUT-$(PART)-vector" $(FLAGS)
else
	$(SCORE) "$$BENCH" "$$OUT" $(FLAGS)
endif

train: .venv/installed-train
ifeq ($(MODEL),roles)
	test -d "$$DATA/generated" || $(GENERATE) "$$DATA/generated" --count $(CHARTS) --seed 1
	OMP_NUM_THREADS=1 $(BIN)/python -m training.roles.train "$(CORPUS)/train" "$$DATA/generated" $(FLAGS)
else ifeq ($(MODEL),choice)
	$(BIN)/python -m benchmarks.corpus train outputs/corpus/train
	$(MAKE) taught
	test -d "$$DATA/kinds" || { $(GENERATE) "$$DATA/kinds" --count 130 --seed 76 --programs matplotlib --kinds histogram error-bars && \
		$(GENERATE) "$$DATA/kinds" --count 130 --seed 165 --programs matplotlib ggplot2 --kinds fitted second-axis && \
		$(GENERATE) "$$DATA/kinds" --count 90 --seed 166 --programs matplotlib ggplot2 --kinds forest strip && \
		$(GENERATE) "$$DATA/kinds" --count 70 --seed 75 --programs matplotlib --kinds heavy-lines && \
		$(GENERATE) "$$DATA/kinds" --count 100 --seed 74 --programs matplotlib ggplot2 --kinds area survival && \
		$(GENERATE) "$$DATA/kinds" --count 900 --seed 902 --programs matplotlib ggplot2 r --kinds dotted-bars ranked-bars paired \
		named-points && \
		$(GENERATE) "$$DATA/kinds" --count 260 --seed 77 --programs matplotlib --kinds box violin strip survival forest area \
		histogram stacked bars error-bars markers lines bands scatter loops steps noisy && \
		$(GENERATE) "$$DATA/kinds" --count 420 --seed 164 --programs matplotlib gnuplot ggplot2 --kinds lines noisy bands steps \
		loops markers error-bars scatter trend bars second-axis heavy-lines; }
	OMP_NUM_THREADS=1 $(BIN)/python -m training.choice.train outputs/corpus/train "$$DATA/taught" "$$DATA/kinds" $(FLAGS)
else
ifneq ($(filter $(MODEL),series error_bars markers boxes layout text),)
	for part in train valid; do \
		test -d "$$DATA/$$part" || $(BIN)/plotlift digitize "$(CORPUS)/$$part" --out "$$DATA/$$part" || [ $$? -eq 1 ]; done
endif
ifeq ($(MODEL),boxes)
	test -d "$$DATA/boxes" || { $(GENERATE) "$$DATA/boxes" --count 2400 --seed 91 --kinds box violin strip && \
		$(GENERATE) "$$DATA/boxes" --count 700 --seed 95 --kinds box && \
		$(GENERATE) "$$DATA/boxes" --count 500 --seed 92 --kinds bars horizontal stacked histogram error-bars forest heat-map \
		markers steps; }
else ifeq ($(MODEL),censor_marks)
	test -d "$$DATA/survival" || $(GENERATE) "$$DATA/survival" --count 1500 --seed 96 --kinds survival
else ifneq ($(MODEL),symbols)
	test -d "$$DATA/generated" || $(GENERATE) "$$DATA/generated" --count $(CHARTS) --seed 1 --replot "$$DATA/train"
endif
	OMP_NUM_THREADS=1 $(BIN)/python -m training.$(MODEL).train \
		$(if $(filter $(MODEL),markers),"$$DATA",training/checkpoints/$(subst _,-,$(MODEL)).pt) $(FLAGS)
endif

taught: .venv/installed-train
	test -d "$$DATA/train" || $(BIN)/plotlift digitize "$(CORPUS)/train" --out "$$DATA/train" || [ $$? -eq 1 ]
	test -d "$$DATA/taught" || $(BIN)/python -m benchmarks.taught "$$DATA/train" "$$DATA/taught"

calibrate: taught
	for part in valid train; do $(BIN)/python -m benchmarks.corpus $$part outputs/corpus/$$part || exit; done
	test -d "$$DATA/trust" || { $(GENERATE) "$$DATA/trust" --count 100 --seed 78 && \
		$(GENERATE) "$$DATA/trust" --count 60 --seed 79 --kinds box; }
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
		$(BIN)/python -m training.trust.read outputs/corpus/valid outputs/corpus/train "$$DATA/taught" "$$DATA/trust" \
		"$$DATA/trust.json"
	$(MAKE) trust

trust: .venv/installed-train
	OMP_NUM_THREADS=1 $(BIN)/python -m training.trust.fit "$$DATA/trust.json" $(FLAGS)

speed: .venv/installed-speed
	$(BIN)/python benchmarks/speed.py "$$FIGURES" $(FLAGS)

lock:
	uv pip compile --quiet --extra dev --extra speed --universal --python-version 3.11 --no-header --no-annotate \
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
