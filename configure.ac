AC_PREREQ([2.69])
AC_INIT([wsviz], [0.1.0])
AC_CONFIG_SRCDIR([src/runtime/wsviz.h])
AC_CONFIG_AUX_DIR([.aux])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [$AR_FLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([OBJCOPY], [objcopy])

dnl Keep each warning that this compiler knows.
WARNINGS=
saved_CFLAGS=$CFLAGS
for flag in -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wwrite-strings \
    -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers; do
    CFLAGS="$saved_CFLAGS -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int probe(void);]])], [WARNINGS="$WARNINGS $flag"])
done
CFLAGS=$saved_CFLAGS
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_MSG_CHECKING([for C11 atomics])
CFLAGS="-std=c11 $saved_CFLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <stdatomic.h>
                                  atomic_ullong count;]],
                                [[return (int)atomic_fetch_add(&count, 1);]])],
               [AC_MSG_RESULT([yes])],
               [AC_MSG_FAILURE([wsviz needs a C11 compiler with <stdatomic.h> and 64-bit atomics])])
CFLAGS=$saved_CFLAGS

dnl Each version is the first that has what is named here.
dnl   ncursesw   init_extended_pair          libzstd    ZSTD_compress2
dnl   jansson    keys kept in order          nettle     sha1.h
dnl   libxxhash  XXH3's final values         libdw      files for pkg-config
PKG_CHECK_MODULES([VIEWER], [ncursesw >= 6.1 libzstd >= 1.4.0 jansson >= 2.8 nettle >= 2.6 \
libxxhash >= 0.8.0 libdw >= 0.165 libelf >= 0.165])
AC_CHECK_LIB([unistring], [uc_width], [VIEWER_LIBS="$VIEWER_LIBS -lunistring -lm -ldl"],
             [AC_MSG_ERROR([libunistring is needed])])
dnl These macros would clash with _GNU_SOURCE. ncurses wants them only to declare its wide characters.
VIEWER_CFLAGS=`echo "$VIEWER_CFLAGS -DNCURSES_WIDECHAR=1" | sed 's/-D_[[A-Z]]*_SOURCE[[=0-9]]*//g'`

dnl The quickest thread-local storage needs room that is set aside when a program starts. glibc keeps
dnl some spare for modules that are loaded later, and musl keeps none.
AC_CHECK_DECL([__GLIBC__], [MODULE_TLS=-ftls-model=initial-exec], [], [[#include <limits.h>]])
AC_SUBST([MODULE_TLS])

dnl The adapters are built where their headers are. clang keeps OMPT's among its own.
has_ompt() { grep -qs ompt_taskwait_complete "$1/omp-tools.h"; }
AC_ARG_VAR([OMPT_HOME], [the folder that has omp-tools.h])
AC_ARG_VAR([JAVA_HOME], [a JDK, for jvmti.h])
for folder in /usr/include /usr/local/include /usr/lib/llvm-*/lib/clang/*/include \
    /usr/lib*/clang/*/include; do
    AS_IF([test -z "$OMPT_HOME" && has_ompt "$folder"], [OMPT_HOME=$folder])
done
AS_IF([has_ompt "$OMPT_HOME"], [openmp=yes], [openmp="no: it needs OpenMP 5.1's omp-tools.h"])
dnl The build sees only that one header, since those beside it may be another compiler's.
AS_IF([test "$openmp" = yes], [AC_CONFIG_LINKS([ompt/omp-tools.h:$OMPT_HOME/omp-tools.h])])
AM_CONDITIONAL([HAVE_OPENMP], [test "$openmp" = yes])

AC_PATH_PROG([JAVAC], [javac])
AS_IF([test ! -f "$JAVA_HOME/include/jvmti.h" && test -n "$JAVAC"],
      [JAVA_HOME=`readlink -f "$JAVAC" | sed 's|/bin/javac$||'`])
AS_IF([test -f "$JAVA_HOME/include/jvmti.h"], [java=yes], [java="no: it needs a JDK's jvmti.h"])
AM_CONDITIONAL([HAVE_JAVA], [test "$java" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.11.0], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_PROG_CXX
AC_LANG_PUSH([C++])
AC_CHECK_HEADER([relacy/relacy.hpp], [have_relacy=yes], [have_relacy=no])
AC_LANG_POP([C++])
AM_CONDITIONAL([HAVE_RELACY], [test "$have_relacy" = yes])

AM_CONDITIONAL([CAN_RUN], [test "$cross_compiling" = no])

AC_CONFIG_FILES([Makefile wsviz.pc:src/runtime/wsviz.pc.in])
AC_OUTPUT

AC_MSG_NOTICE([the adapter for LLVM's OpenMP: $openmp])
AC_MSG_NOTICE([the Java adapter: $java])
