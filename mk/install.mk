# make install         the program, its manual and its completions, under $(DESTDIR)$(PREFIX)
# make uninstall       remove them
# make dist            a source archive in $(BUILD)
# make deb             a Debian package in $(BUILD)

PREFIX ?= /usr/local
# Only some shells expand a ~ after an =.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
FISH_COMPLETIONS ?= $(PREFIX)/share/fish/vendor_completions.d
INSTALL ?= install
VERSION := $(shell sed -n 's/.*define PROFTOP_VERSION "\(.*\)"/\1/p' src/cli/help.h)

# Calls $(1) with each file's mode, source, folder and name.
define installed_files
$(call $(1),755,$(BUILD)/proftop,$(BINDIR),proftop)
$(call $(1),644,man/proftop.1,$(MANDIR)/man1,proftop.1)
$(call $(1),644,completions/proftop.bash,$(BASH_COMPLETIONS),proftop)
$(call $(1),644,completions/_proftop,$(ZSH_COMPLETIONS),_proftop)
$(call $(1),644,completions/proftop.fish,$(FISH_COMPLETIONS),proftop.fish)
endef
# "install -d" would also change the mode of a folder that exists.
install_file = umask 022 && mkdir -p "$(DESTDIR)$(3)" && $(INSTALL) -m $(1) $(2) "$(DESTDIR)$(3)/$(4)"
remove_file = rm -f "$(DESTDIR)$(3)/$(4)"

.PHONY: install uninstall dist deb

install: $(BUILD)/proftop
	$(call installed_files,install_file)

uninstall:
	$(call installed_files,remove_file)

dist:
	@packaging/dist.sh $(VERSION) $(BUILD)

# In a folder of its own, because Debian's hardening flags differ from the default ones.
deb: | check-libraries
	@scripts/deps.sh package
	+eval "$$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)" && \
		rm -rf $(BUILD)/deb/root && \
		$(MAKE) $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS)) install BUILD=$(BUILD)/deb \
		DESTDIR=$(BUILD)/deb/root PREFIX=/usr ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	@packaging/deb.sh $(VERSION) $(BUILD)/deb/root $(BUILD)
