AC_PREREQ([2.69])
AC_INIT([scopetop], [0.1.0])
AC_CONFIG_SRCDIR([src/base/error.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([static-link],
    [AS_HELP_STRING([--enable-static-link], [link scopetop with no shared library])])
AS_IF([test "x$enable_static_link" = xyes],
    [PKG_CONFIG="$PKG_CONFIG --static"
     AC_SUBST([STATIC_LDFLAGS], [-static])])

PKG_CHECK_MODULES([NCURSES], [ncursesw])
PKG_CHECK_MODULES([LIBEVENT], [libevent])
PKG_CHECK_MODULES([MSGPACK], [msgpack-c], [], [PKG_CHECK_MODULES([MSGPACK], [msgpack])])
PKG_CHECK_MODULES([LIBDW], [libdw libelf])
PKG_CHECK_MODULES([JSONC], [json-c])
PKG_CHECK_MODULES([ZLIB], [zlib])

# Only the tests need these, and the C++ compiler.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_NOTICE([make check will need cmocka])])
PKG_CHECK_MODULES([VTERM], [vterm], [], [AC_MSG_NOTICE([make check will need libvterm])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
WARNING_FLAGS="-Wall -Wextra -Wconversion -Wshadow"
AS_IF([test "x$enable_werror" = xyes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

AC_ARG_WITH([zsh-completion-dir],
    [AS_HELP_STRING([--with-zsh-completion-dir=DIR], [@<:@DATADIR/zsh/site-functions@:>@])],
    [], [with_zsh_completion_dir='${datadir}/zsh/site-functions'])
AC_SUBST([zshcompletiondir], [$with_zsh_completion_dir])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
