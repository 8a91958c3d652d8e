BIN := .venv/bin
UV := .uv/bin/uv
WITH_TORCH := PYTHONPATH=packaging/training $(UV) run --no-project --python $(BIN)/python --with torch==2.13.0 \
	--with transformers==5.27.1 --with onnx --with scikit-learn python
PER_OS := -p autoclawd.app.system -p autoclawd.ui.native
# Training and packaging load these libraries without passing through app/__init__.py.
export ORT_DISABLE_TELEMETRY := 1
export HF_HUB_DISABLE_TELEMETRY := 1

.PHONY: run setup setup-tests test quick test-windows lint demo bench detector placing notes install app reference pin

run: setup
	$(BIN)/autoclawd

setup:
	@bash packaging/setup.sh

setup-tests:
	@bash packaging/setup.sh test

test: setup-tests
	$(BIN)/pytest -q -n 4 --dist worksteal $(ARGS)

quick: setup-tests
	$(BIN)/pytest -q -n 2 --dist worksteal -m "quick or not slow" --ignore tests/e2e --durations 5 $(ARGS)

test-windows:
	@bash packaging/setup.sh wine
	@bash packaging/wine/setup.sh
	$(BIN)/python -m tests.windows $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux --cache-dir .mypy_cache/linux
	for platform in darwin win32; do $(BIN)/mypy --platform $$platform --cache-dir .mypy_cache/$$platform $(PER_OS) || exit; done
	$(BIN)/lint-imports

demo: setup
	$(BIN)/python -m tests.demo

bench: setup-tests
	$(BIN)/python -m tests.bench $(ARGS)

detector: setup
	$(if $(and $(DATA),$(CLONES)),,$(error Name the folders of texts and clones: make detector DATA=DIR CLONES=DIR))
	$(WITH_TORCH) packaging/detector/train.py "$(DATA)" "$(CLONES)"

placing: setup
	$(if $(and $(DATA),$(CLONES)),,$(error Name the folders of texts and clones: make placing DATA=DIR CLONES=DIR))
	$(BIN)/python packaging/placing/train.py "$(DATA)" "$(CLONES)"

notes: setup
	$(if $(and $(DATA),$(CLONES)),,$(error Name the folders of texts and clones: make notes DATA=DIR CLONES=DIR))
	$(WITH_TORCH) packaging/notes/train.py "$(DATA)" "$(CLONES)"

install: setup
	$(UV) tool install --reinstall --compile-bytecode --python ">=3.11,<3.13" --constraints packaging/constraints.txt \
		--overrides packaging/overrides.txt ".$(if $(EXTRAS),[$(EXTRAS)])"
	@# It fails for a shell that it does not know, or that has not been restarted since the last time.
	@$(UV) tool update-shell || echo "AutoClawd is installed. Put $$($(UV) tool dir --bin) on your PATH."

app: setup
	@bash packaging/app/build.sh $(UV)

reference: setup
	$(BIN)/python packaging/reference.py

pin: setup
	$(UV) pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--group dev --group app pyproject.toml -o packaging/constraints.txt
