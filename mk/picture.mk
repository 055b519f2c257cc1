# make picture         draw the README's picture from the running program; make screens does too

PICTURE ?= docs/screen.svg

.PHONY: picture

picture: $(BUILD)/proftop
	@$(PYTHON) scripts/picture.py --size 120x36 --output $(PICTURE) -- \
		$< -config= -source_path=tools -work=testdata/tenantd/r1/work.csv testdata/tenantd/r1/cpu.pb.gz

screens: picture
