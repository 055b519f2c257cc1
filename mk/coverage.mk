# make coverage        line coverage by module; SUITES="unit cli system" picks the tests

SUITES ?= unit cli screens pty
GCOV ?= gcov

.PHONY: coverage

# Under a test's limit on file size, gcov would add its own complaints to the program's.
coverage: export GCOV_ERROR_FILE = /dev/null
coverage:
	$(MAKE) -j$(JOBS) BUILD=build/coverage programs CFLAGS="-O0 -g --coverage -fprofile-update=atomic"
	@find build/coverage -name '*.gcda' -delete
	@$(PYTHON) tests/run.py --build build/coverage $(SUITES); status=$$?; \
		$(PYTHON) scripts/line_coverage.py --gcov $(GCOV) build/coverage && exit $$status
