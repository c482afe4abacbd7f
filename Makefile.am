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

include src/app/module.am
include src/base/module.am
include src/capture/module.am
include src/cli/module.am
include src/feed/module.am
include src/feed/doctor/module.am
include src/feed/follow/module.am
include src/feed/job/module.am
include src/feed/jsonl/module.am
include src/feed/live/module.am
include src/feed/log/module.am
include src/feed/names/module.am
include src/feed/ssh/module.am
include src/model/diagnosis/module.am
include src/model/event/module.am
include src/model/intake/module.am
include src/model/run/module.am
include src/model/summary/module.am
include src/output/module.am
include src/output/export/module.am
include src/output/html/module.am
include src/output/metrics/module.am
include src/output/profile/module.am
include src/output/report/module.am
include src/profile/module.am
include src/profile/read/module.am
include src/runtime/layout/module.am
include src/runtime/process/module.am
include src/runtime/read/module.am
include src/tap/module.am
include src/tui/module.am
include src/tui/pane/module.am
include src/tui/profile/module.am
include src/tui/state/module.am
include src/tui/term/module.am
include src/tui/view/module.am
include src/tui/widget/module.am

include bench/module.am
include completions/module.am
include docs/module.am

include tests/app/module.am
include tests/base/module.am
include tests/capture/module.am
include tests/cli/module.am
include tests/feed/jsonl/module.am
include tests/feed/live/module.am
include tests/feed/log/module.am
include tests/feed/names/module.am
include tests/fuzz/module.am
include tests/install/module.am
include tests/limits/module.am
include tests/model/diagnosis/module.am
include tests/model/intake/module.am
include tests/model/run/module.am
include tests/model/summary/module.am
include tests/output/module.am
include tests/output/export/module.am
include tests/output/html/module.am
include tests/output/metrics/module.am
include tests/profile/module.am
include tests/runtime/layout/module.am
include tests/services/module.am
include tests/standin/module.am
include tests/support/module.am
include tests/tui/module.am
include tests/tui/profile/module.am
include tests/tui/view/module.am
include tests/tui/widget/module.am
