# make                   convert every lexicon in samples/ into build/: a.csv gives a.csv.tdl, ...
# make IN=dir OUT=dir    the same for another folder; FORMATS and FLAGS say to what, and how
# make test, make lint, make bench
# make bench CONLL=dir   the completion of paradigms, on a checkout of sigmorphon/conll2017

IN = samples
OUT = build
FORMATS = tdl dtr xml
FLAGS =
PYTHON = python3
VENV = .venv

BIN := $(VENV)/bin
MAKEFLAGS += --no-builtin-rules
.PHONY: all test lint bench

# A file's name may hold anything, so it is quoted for the shell and escaped for make.
quoted = '$(subst ','\'',$1)'
ESCAPE := sed 's/[][ :;|*?]/\\&/g'
escaped = $(shell printf %s $(call quoted,$(1:/=)) | $(ESCAPE))
FROM := $(call escaped,$(IN))
TO := $(call escaped,$(OUT))

TARGETS := $(shell for file in $(call quoted,$(IN))/*; do \
	[ -f "$$file" ] && printf '%s\n' $(call quoted,$(OUT:/=))/"$$(basename -- "$$file")"; done \
	| grep -iE '/[^/~][^/]*\.(avm|tdl|dtr|xml|csv|tsv|xlsx|xls|ods|json|fcfg|sfm|lift)(\.gz)?$$' | $(ESCAPE) \
	| while IFS= read -r stem; do for to in $(FORMATS); do printf '%s.%s\n' "$$stem" $$to; done; done)

ifeq ($(filter-out all,$(MAKECMDGOALS)),)
$(if $(TARGETS),,$(error There is no lexicon in $(IN)))
$(if $(shell [ $(call quoted,$(IN)) -ef $(call quoted,$(OUT)) ] && echo same),$(error OUT must differ from IN))
endif

all: $(TARGETS)

# Outputs are made again when lexconv or FLAGS changes.
checksum = $(shell printf %s $(call quoted,$1) | cksum | tr ' ' -)
FLAGS_USED := $(VENV)/flags/$(call checksum,$(OUT))/$(call checksum,$(FLAGS))
PROGRAM := $(VENV)/installed $(FLAGS_USED) $(shell find lexconv grammars -type f ! -name '*.pyc')
output = $(call quoted,$(OUT:/=)/$(subst \,,$*).$1)
CONVERT = $(BIN)/lexconv convert $(FLAGS) $(foreach to,$1,-o $(call output,$(to))) -- $(call quoted,$<)

# DATR gets a hierarchy of its own, with defaults. One run writes all the other formats.
OTHERS := $(filter-out dtr,$(FORMATS))
$(foreach to,$(or $(OTHERS),none),$(TO)/%.$(to)): $(FROM)/% $(PROGRAM)
	$(call CONVERT,$(OTHERS))

$(TO)/%.dtr: $(FROM)/% $(PROGRAM)
	$(call CONVERT,dtr)

$(FLAGS_USED): | $(BIN)/pip
	@rm -rf $(@D) && mkdir -p $(@D) && touch $@

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -rfE -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-bench
	$(BIN)/python benchmarks/$(if $(CONLL),completion.py $(call quoted,$(CONLL)),run.py) $(BENCH)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
