# Each folder lists its own files in a module.am.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src $(NCURSES_CFLAGS) $(LIBEVENT_CFLAGS) \
	$(MSGPACK_CFLAGS) $(LIBDW_CFLAGS) $(JSONC_CFLAGS) $(ZLIB_CFLAGS) $(CMOCKA_CFLAGS) \
	$(VTERM_CFLAGS) -I$(top_srcdir)/tests
# Without fused multiply-adds, figures agree to the last digit on x86-64 and aarch64.
AM_CFLAGS = -std=gnu11 -ffp-contract=off $(WARNING_FLAGS) -Wstrict-prototypes -Wmissing-prototypes
AM_LDFLAGS = $(STATIC_LDFLAGS)
DEPENDENCY_LIBS = $(NCURSES_LIBS) $(LIBEVENT_LIBS) $(MSGPACK_LIBS) $(LIBDW_LIBS) $(JSONC_LIBS) \
	$(ZLIB_LIBS) -lm

# Everything but main() is in one archive, which the program and the tests link.
noinst_LIBRARIES = libscopetop.a
libscopetop_a_SOURCES =

check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES =
LDADD = tests/libsupport.a libscopetop.a $(DEPENDENCY_LIBS) $(CMOCKA_LIBS) $(VTERM_LIBS)

# A test named in UNIT_TESTS is built from the .c file of the same name.
UNIT_TESTS =
check_PROGRAMS = $(UNIT_TESTS)
TESTS = $(UNIT_TESTS)

bin_PROGRAMS =
EXTRA_PROGRAMS =
BENCH_TOOLS =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE debian scripts tests/data .clang-format .clang-tidy

# For scripts/tidy.
.PHONY: built-sources print-cppflags
built-sources: config.h $(BUILT_SOURCES)
print-cppflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS)

include src/module.am
include src/base/module.am
include src/model/module.am
include src/feed/module.am
include src/feed/live/module.am
include src/feed/capture/module.am
include src/feed/follow/module.am
include src/feed/job/module.am
include src/feed/ssh/module.am
include src/tap/module.am
include src/out/module.am
include src/out/export/module.am
include src/out/html/module.am
include src/out/metrics/module.am
include src/tui/module.am
include src/profile/module.am
include src/out/profile/module.am
include src/tui/profile/module.am

include bench/module.am
include completions/module.am
include docs/module.am

include tests/support/module.am
include tests/standin/module.am
include tests/fuzz/module.am
include tests/install/module.am
include tests/limits/module.am
include tests/base/module.am
include tests/model/module.am
include tests/feed/module.am
include tests/report/module.am
include tests/live/module.am
include tests/record/module.am
include tests/tui/module.am
include tests/profile/module.am
include tests/share/module.am
include tests/services/module.am
