# make coverage        line coverage by module; SUITES="unit cli system" picks the tests

SUITES ?= unit cli screens pty
GCOV ?= gcov

.PHONY: coverage

coverage:
	$(MAKE) -j$(JOBS) BUILD=build/coverage programs CFLAGS="-O0 -g --coverage -fprofile-update=atomic"
	@find build/coverage -name '*.gcda' -delete
	@$(PYTHON) tests/run.py --build build/coverage $(SUITES); status=$$?; \
		$(PYTHON) scripts/line_coverage.py --gcov $(GCOV) build/coverage && exit $$status
