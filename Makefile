PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint pin check-label-studio

demo: $(READY)
	$(BIN)/requal demo

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile -q

# mypy does not follow package-dir, so it checks a copy laid out as the installed package.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/staged && mkdir -p build/staged
	cp -Rp requal build/staged/ && cp -Rp cli data deployments flows sql tasks build/staged/requal/
	cd build/staged && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p requal

# Not part of CI: it installs Label Studio, in an environment of its own.
LABEL_STUDIO ?= build/label-studio
check-label-studio: $(READY)
	test -d $(LABEL_STUDIO) || $(BIN)/uv venv -q --python $(BIN)/python $(LABEL_STUDIO)
	$(BIN)/uv pip install -q --upgrade --python $(LABEL_STUDIO)/bin/python label-studio
	PYTHONPATH=tests $(BIN)/python tests/manual/label_studio_round_trip.py $(LABEL_STUDIO)

pin:
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.[dev,dask]'
	touch $@
