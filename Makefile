PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Modules are compiled on first import, and tests and benchmarks start many processes.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test precompile test-quick docs lint check-firefox check-label-studio check-metric-libraries trace-fixtures check-model probe-model tune-model tune-study tune-simulation check-workflows bench probe-simulation score-simulation grant-simulation rate-simulation pin

demo: $(READY)
	$(BIN)/requal demo

# DuckDB plans small queries about a tenth faster under jemalloc, so it is used where it is installed.
# The third worker fills the time that the others spend waiting for schedules, servers and browsers.
JEMALLOC := $(firstword $(wildcard /usr/lib/*/libjemalloc.so.2))
# NumPy's and SciPy's idle threads would spin for a while in each process that a test starts.
test: $(READY)
	OPENBLAS_NUM_THREADS=1 $(if $(JEMALLOC),LD_PRELOAD=$(JEMALLOC)) $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder -q

# In a new environment, each worker would otherwise compile these for itself, all at the same time.
precompile: $(READY)
	PREFECT_HOME=build/prefect $(BIN)/python -c \
		'import aiohttp.web, distributed, great_expectations, prefect.server.api.server, requal.flows.launch'
	$(BIN)/pytest --collect-only -qq >/dev/null || true

# The statistics, readers, prompts and parsers: no Prefect server, and under a minute on two cores.
QUICK := tests/measuring tests/readers tests/test_config.py tests/pipeline/test_contracts.py \
	$(addprefix tests/designs/test_design_,figures.py statistics.py) \
	$(addprefix tests/judges/test_,logprobs.py parsing.py prompts.py reasoning_marks.py versions.py)
test-quick: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile -q $(QUICK)

# Rewrites what is generated in the manual: the commands' output, the reference, the lineage and the README's picture.
docs: $(READY)
	REWRITE_DOCS=1 $(BIN)/pytest -q tests/test_manual.py tests/pipeline/test_installed.py \
		-k "$(subst $() , or ,$(strip $(or $(PAGES:README.md=readme),test_manual readme)))"

# mypy and import-linter do not follow package-dir, so they check a copy laid out as the installed package.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/staged && mkdir -p build/staged
	cp -Rp requal build/staged/ && cp -Rp cli data deployments flows sql tasks build/staged/requal/
	cd build/staged && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache --no-logo
	cd build/staged && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p requal

# Not part of CI: it installs Firefox and geckodriver from conda-forge, with micromamba, and Selenium beside them.
FIREFOX ?= build/firefox
check-firefox: $(READY)
	test -d $(FIREFOX) || micromamba create -y -q -p $(abspath $(FIREFOX)) -c conda-forge firefox geckodriver
	$(BIN)/uv pip install -q --python $(BIN)/python --target $(FIREFOX)/selenium selenium
	PYTHONPATH=tests:$(FIREFOX)/selenium $(BIN)/python tests/manual/page_in_firefox.py $(FIREFOX)/bin

# Not part of CI: it installs Label Studio, in an environment of its own.
LABEL_STUDIO ?= build/label-studio
check-label-studio: $(READY)
	test -d $(LABEL_STUDIO) || $(BIN)/uv venv -q --python $(BIN)/python $(LABEL_STUDIO)
	$(BIN)/uv pip install -q --upgrade --python $(LABEL_STUDIO)/bin/python label-studio
	PYTHONPATH=tests $(BIN)/python tests/manual/label_studio_round_trip.py $(LABEL_STUDIO)

# Not part of CI: it installs DeepEval, Ragas and MLflow, in an environment of their own.
# Ragas 0.4.3 cannot be imported with a later langchain-community.
LIBRARIES ?= build/metric-libraries
check-metric-libraries: $(READY)
	test -d $(LIBRARIES) || $(BIN)/uv venv -q --python $(BIN)/python $(LIBRARIES)
	$(BIN)/uv pip install -q --python $(LIBRARIES)/bin/python -e . pytest openai \
		autoevals deepeval mlflow-skinny ragas 'langchain-community<0.4.2'
	ALL_METRIC_LIBRARIES=1 $(LIBRARIES)/bin/python -m pytest -q --noconftest tests/judges/test_metric_libraries.py

# Not part of CI: it installs the tracing libraries and a Phoenix server, in an environment of their own.
# Phoenix 20.26 cannot be imported with a later OpenTelemetry SDK.
TRACERS ?= build/tracers
trace-fixtures: $(READY)
	test -d $(TRACERS) || $(BIN)/uv venv -q --python $(BIN)/python $(TRACERS)
	$(BIN)/uv pip install -q --python $(TRACERS)/bin/python openai opentelemetry-util-genai arize-phoenix \
		openinference-instrumentation-openai mlflow-skinny langfuse langsmith langchain-core 'opentelemetry-sdk<1.46'
	for maker in tests/fixtures/traces/make_*.py; do $(TRACERS)/bin/python $$maker || exit; done
	$(BIN)/pytest -q tests/traces

# Not part of CI: a live model grades 120 answers over both protocols.
NQ301 ?= ../shared/data/nq301/nq301.csv
BASE_URL ?= http://127.0.0.1:8080/v1
check-model: $(READY)
	$(BIN)/python examples/nq301-live/prepare.py $(NQ301)
	BASE_URL=$(BASE_URL) $(BIN)/requal run --project examples/nq301-live

probe-model: check-model
	BASE_URL=$(BASE_URL) $(BIN)/requal probe --project examples/nq301-live --judge over-openai

tune-model: $(READY)
	$(BIN)/python examples/nq301-live/prepare.py $(NQ301)
	BASE_URL=$(BASE_URL) $(BIN)/requal tune --project examples/nq301-tune --judge small --with writer

# Not part of CI: it tunes each judge of two public data sets, on ten seeds of the split.
tune-study: $(READY)
	$(BIN)/python benchmarks/tuning_study.py $(dir $(NQ301))..
	$(BIN)/python benchmarks/tuning_study.py $(dir $(NQ301)).. --development 0.5

# Not part of CI: it needs actionlint, which also runs shellcheck if that is on the path. conda-forge has both.
check-workflows: $(READY)
	actionlint -version
	REAL_COMMANDS=1 $(BIN)/pytest -q tests/remote/test_workflows.py

# Compiled first, as after a pip install. A dependency's file for a newer Python does not compile.
bench: $(READY)
	$(BIN)/python -m compileall -qq -j 0 .venv requal cli data deployments flows tasks || true
	$(BIN)/python benchmarks/comparing.py --nq301 $(NQ301)
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/pipeline.py
	$(BIN)/python benchmarks/labelling.py
	$(BIN)/python benchmarks/traces.py
	$(BIN)/python benchmarks/scoring.py
	$(BIN)/python benchmarks/tuning.py

probe-simulation: $(READY)
	PROBE_TRIALS=160 $(BIN)/pytest -q -s tests/probes/test_chance.py

score-simulation: $(READY)
	SCORE_RUNS=4000 $(BIN)/pytest -q -s tests/scoring/test_change_simulations.py

tune-simulation: $(READY)
	TUNE_RUNS=400 $(BIN)/pytest -q -s tests/tuning/test_combinations.py -k noise

grant-simulation: $(READY)
	HISTORIES=400 $(BIN)/pytest -q -s tests/authority/test_simulations.py
	NIGHTS=30 $(BIN)/pytest -q tests/monitoring/test_nightly.py -k every_night

rate-simulation: $(READY)
	RATE_RUNS=600 FORECAST_HISTORIES=1000 $(BIN)/pytest -q -s tests/measuring/test_failure_rate_coverage.py tests/authority/test_forecast.py

pin:
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt uv
	$(BIN)/uv pip install -q --python $(BIN)/python -c constraints.txt -e '.[dev,dask,remote]'
	touch $@
