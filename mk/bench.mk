# make bench           measure every speed target; ROWS="explore merge" for only some
.PHONY: bench

$(BUILD)/bench/probe: $(BUILD)/bench/probe.o
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs zlib)

bench: $(BUILD)/proftop $(BUILD)/proftop-static $(BUILD)/bench/probe peer
	@$(PYTHON) bench/bench.py --build $(BUILD) $(ROWS)
