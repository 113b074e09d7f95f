AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/src/runtime -I$(srcdir)/tests \
	-DADAPTER_FOLDER='"$(pkglibdir)"' $(VIEWER_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNINGS)
AM_LDFLAGS = -pthread

bin_PROGRAMS = wsviz
noinst_LIBRARIES = libruntime.a libviewer.a

probe_sources = \
	src/probe/attach.c src/probe/channel.h src/probe/event.h src/probe/gate.c \
	src/probe/gate.h src/probe/intern.c src/probe/link.c src/probe/link.h src/probe/probe.c \
	src/probe/probe.h src/probe/record.h src/probe/steering.h

runtime_sources = \
	src/runtime/cancel.c src/runtime/cancel.h src/runtime/deadlock.c src/runtime/deque.c \
	src/runtime/deque.h src/runtime/error.c src/runtime/error.h src/runtime/jobs/inbox.c \
	src/runtime/jobs/inbox.h src/runtime/jobs/job.c src/runtime/jobs/job.h \
	src/runtime/jobs/plain.c src/runtime/jobs/pool.c src/runtime/jobs/pool.h \
	src/runtime/jobs/process.c src/runtime/jobs/share.c src/runtime/jobs/share.h \
	src/runtime/jobs/signals.c src/runtime/jobs/store.c src/runtime/jobs/submit.c \
	src/runtime/jobs/waiting.c src/runtime/join.c src/runtime/join.h src/runtime/queue.c \
	src/runtime/queue.h src/runtime/schedulers.c src/runtime/sleep.c src/runtime/sleep.h \
	src/runtime/slot.h src/runtime/spill.c src/runtime/steal.c src/runtime/steal.h \
	src/runtime/task.c src/runtime/task.h src/runtime/watch/events.c \
	src/runtime/watch/events.h src/runtime/watch/steer.c src/runtime/watch/steer.h \
	src/runtime/watch/stepped.c src/runtime/watch/watch.c src/runtime/watch/watch.h \
	src/runtime/worker.c src/runtime/worker.h src/runtime/wsviz-inline.h src/runtime/wsviz.h

workloads_sources = \
	src/workloads/batch.c src/workloads/catalogue.c src/workloads/fib.c \
	src/workloads/queens.c src/workloads/search.c src/workloads/sort.c src/workloads/sum.c \
	src/workloads/uts.c src/workloads/workload.h

trace_sources = \
	src/trace/child.c src/trace/child.h src/trace/chunk.c src/trace/chunk.h src/trace/door.c \
	src/trace/door.h src/trace/draft.c src/trace/draft.h src/trace/heading.h \
	src/trace/history.c src/trace/history.h src/trace/lines.c src/trace/lines.h \
	src/trace/mail.c src/trace/mail.h src/trace/merge.c src/trace/merge.h src/trace/names.c \
	src/trace/names.h src/trace/output.c src/trace/output.h src/trace/run.c src/trace/run.h \
	src/trace/source.h src/trace/texts.c src/trace/texts.h src/trace/wst.c src/trace/wst.h

model_sources = \
	src/model/cursor.c src/model/cursor.h src/model/fold.c src/model/lanes.c \
	src/model/lanes.h src/model/places.h src/model/recording.c src/model/recording.h \
	src/model/search.c src/model/search.h src/model/snapshot.c src/model/snapshot.h \
	src/model/span.c src/model/span.h src/model/state.c src/model/state.h \
	src/model/steering.c src/model/steering.h src/model/summaries.c src/model/summaries.h \
	src/model/tape.c src/model/tape.h src/model/tasks.c src/model/tasks.h src/model/times.h \
	src/model/tree.c src/model/tree.h

report_sources = \
	src/report/access.c src/report/comparison.c src/report/comparison.h src/report/csv.c \
	src/report/findings.c src/report/findings.h src/report/format.c src/report/format.h \
	src/report/json.c src/report/listing.c src/report/listing.h src/report/perfetto.c \
	src/report/report.c src/report/report.h src/report/rows.c src/report/rows.h \
	src/report/sentence.c src/report/sentence.h src/report/text.c

ui_sources = \
	src/ui/app/controls.c src/ui/app/controls.h src/ui/app/dashboard.c \
	src/ui/app/dashboard.h src/ui/app/help.c src/ui/app/launcher.c src/ui/app/launcher.h \
	src/ui/app/menu.c src/ui/app/mouse.c src/ui/app/overlay.h src/ui/app/overlays.c \
	src/ui/app/restarts.c src/ui/app/steer.c src/ui/app/words.c src/ui/app/words.h \
	src/ui/playback/autospeed.c src/ui/playback/autospeed.h src/ui/playback/playback.c \
	src/ui/playback/playback.h src/ui/playback/steps.c src/ui/playback/steps.h \
	src/ui/terminal/canvas.c src/ui/terminal/canvas.h src/ui/terminal/keys.c \
	src/ui/terminal/keys.h src/ui/terminal/terminal.c src/ui/terminal/terminal.h \
	src/ui/terminal/theme.c src/ui/terminal/theme.h src/ui/views/chart.c \
	src/ui/views/chart.h src/ui/views/code.c src/ui/views/deques.c src/ui/views/inside.c \
	src/ui/views/narration.c src/ui/views/output.c src/ui/views/parts.h src/ui/views/queue.c \
	src/ui/views/report.c src/ui/views/scene.h src/ui/views/screen.c src/ui/views/scrubber.c \
	src/ui/views/steals.c src/ui/views/table.c src/ui/views/timeline.c \
	src/ui/views/timeline.h src/ui/views/tree.c src/ui/views/view.h src/ui/views/widgets.c \
	src/ui/views/widgets.h

lessons_sources = \
	src/lessons/catalogue.c src/lessons/course.c src/lessons/course.h src/lessons/deadlock.c \
	src/lessons/failure.c src/lessons/figures.c src/lessons/forkjoin.c src/lessons/handout.c \
	src/lessons/join.c src/lessons/lesson.h src/lessons/order.c src/lessons/panel.c \
	src/lessons/race.c src/lessons/slides.c src/lessons/slides.h src/lessons/span.c \
	src/lessons/steal.c src/lessons/threshold.c src/lessons/uneven.c

cli_sources = \
	src/cli/commands.c src/cli/commands.h src/cli/compare.c src/cli/completion.c \
	src/cli/executable.c src/cli/executable.h src/cli/files.c src/cli/launch.c \
	src/cli/launch.h src/cli/options.c src/cli/options.h src/cli/program.c src/cli/streams.c \
	src/cli/streams.h src/cli/table.c src/cli/table.h src/cli/values.c src/cli/waiting.c \
	src/cli/work.c

libruntime_a_SOURCES = src/base/heap.h src/base/path.h src/base/platform.c src/base/platform.h \
	src/base/random.h $(probe_sources) $(runtime_sources)

libruntime_a_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden -fno-semantic-interposition

# objcopy can hide symbols, and the tests can wrap them, only in machine code. So these objects are
# never left to link-time optimisation, even where CFLAGS asks for it.
$(libruntime_a_OBJECTS): override CFLAGS += -fno-lto

libviewer_a_SOURCES = src/base/bytes.c src/base/bytes.h src/base/problem.c src/base/problem.h \
	src/adapters/modules.h $(workloads_sources) $(trace_sources) $(model_sources) \
	$(report_sources) $(ui_sources) $(lessons_sources) $(cli_sources)

wsviz_SOURCES = src/cli/main.c
wsviz_LDADD = libviewer.a libruntime.a $(VIEWER_LIBS)

# ---- libwsviz: the same objects, shared and static, with only the API left visible ----

soname = libwsviz.so.0
link_shared = -shared -pthread $(CFLAGS) $(LDFLAGS) -Wl,-z,nodelete -o $@
whole_runtime = -Wl,--whole-archive libruntime.a -Wl,--no-whole-archive

$(soname): libruntime.a
	$(AM_V_GEN)$(CC) $(link_shared) -Wl,-soname,$@ $(whole_runtime)

libwsviz.a: libruntime.a
	$(AM_V_GEN)$(CC) -r -nostdlib -o libwsviz.o $(whole_runtime)
	$(AM_V_at)$(OBJCOPY) --localize-hidden libwsviz.o
	$(AM_V_at)rm -f $@ && $(AR) crs $@ libwsviz.o

execlibdir = $(libdir)
execlib_DATA = $(soname) libwsviz.a
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = wsviz.pc
include_HEADERS = src/runtime/wsviz.h src/runtime/wsviz-inline.h
CLEANFILES = $(execlib_DATA) libwsviz.o

# ---- Adapters: modules that a watched program loads ----

module_flags = $(libruntime_a_CFLAGS) $(MODULE_TLS)
link_module = $(MKDIR_P) adapters && $(CC) $(link_shared) -Wl,--whole-archive $< \
	-Wl,--no-whole-archive libadapter.a libruntime.a -Wl,--exclude-libs,libruntime.a -ldl \
	-static-libgcc
execmoduledir = $(pkglibdir)
execmodule_DATA = adapters/preload.so
CLEANFILES += $(execmodule_DATA)

noinst_LIBRARIES += libadapter.a libpreload.a
libadapter_a_CFLAGS = $(module_flags)
libadapter_a_SOURCES = \
	src/adapters/loaded.c src/adapters/loaded.h src/adapters/observer.c src/adapters/observer.h \
	src/adapters/openmp/sites.c src/adapters/openmp/team.c \
	src/adapters/openmp/team.h

libpreload_a_CFLAGS = $(module_flags)
libpreload_a_SOURCES = \
	src/adapters/libgomp/dependences.c src/adapters/libgomp/dependences.h \
	src/adapters/libgomp/gomp.h src/adapters/libgomp/regions.c src/adapters/libgomp/runtime.c \
	src/adapters/libgomp/runtime.h src/adapters/libgomp/tasks.c \
	src/adapters/preload/jvm.c src/adapters/preload/witness.c

libopenmp_a_CPPFLAGS = $(AM_CPPFLAGS) -isystem ompt
libopenmp_a_CFLAGS = $(module_flags)
libopenmp_a_SOURCES = \
	src/adapters/libomp/ledger.c src/adapters/libomp/ledger.h src/adapters/libomp/tasks.c \
	src/adapters/libomp/tool.c src/adapters/libomp/tool.h src/adapters/libomp/waits.c

libjava_a_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux
libjava_a_CFLAGS = $(module_flags)
libjava_a_SOURCES = \
	src/adapters/java/agent.c src/adapters/java/classfile.c src/adapters/java/classfile.h \
	src/adapters/java/forkjoin.c src/adapters/java/hooks.h src/adapters/java/reasons.c \
	src/adapters/java/reflect.c src/adapters/java/reflect.h

if HAVE_OPENMP
noinst_LIBRARIES += libopenmp.a
execmodule_DATA += adapters/openmp.so
endif
if HAVE_JAVA
noinst_LIBRARIES += libjava.a
execmodule_DATA += adapters/java.so
endif

adapters/preload.so: libpreload.a libadapter.a libruntime.a
	$(AM_V_GEN)$(link_module)

adapters/openmp.so: libopenmp.a libadapter.a libruntime.a
	$(AM_V_GEN)$(link_module)

adapters/java.so: libjava.a libadapter.a libruntime.a
	$(AM_V_GEN)$(link_module)

install-exec-hook:
	ln -sf $(soname) $(DESTDIR)$(libdir)/libwsviz.so

uninstall-hook:
	rm -f $(DESTDIR)$(libdir)/libwsviz.so
	-rmdir $(DESTDIR)$(pkglibdir) 2>/dev/null

clean-local:
	rm -rf adapters completion

if CAN_RUN
completiondir = $(datadir)/bash-completion/completions
completion_DATA = completion/wsviz
endif

completion/wsviz: wsviz$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./wsviz '(completion)' >$@.new && mv $@.new $@

dist_man_MANS = man/wsviz.1 man/wsviz.3 man/wsviz.5
EXTRA_DIST = bootstrap README.md NEWS.md src/README.md tests/bench/README.md $(test_scripts) \
	tests/support/shell.sh tests/support/tmux.sh tests/bench/run.sh

# ---- Tests ----

test_scripts = tests/runtime/installed.sh tests/runtime/plugins.sh tests/runtime/shape.sh \
	tests/workloads/answers.sh tests/cli/commands.sh \
	tests/cli/recordings.sh tests/cli/files.sh tests/cli/surroundings.sh tests/support/checks.sh \
	tests/cli/explain.sh tests/ui/terminal.sh tests/ui/teaching.sh \
	tests/adapters/own.sh tests/adapters/launchers.sh tests/adapters/signals.sh \
	tests/ui/storm.sh tests/cli/inputs.sh tests/cli/manual.sh \
	tests/golden/screens.sh tests/layers.sh
openmp_scripts = tests/adapters/openmp.sh tests/adapters/differential.sh tests/adapters/world.sh
adapter_scripts =
if HAVE_OPENMP
adapter_scripts += $(openmp_scripts)
endif
if HAVE_JAVA
adapter_scripts += tests/adapters/java.sh
endif
EXTRA_DIST += $(openmp_scripts) tests/adapters/constructs tests/adapters/unusual.c
EXTRA_DIST += tests/adapters/java.sh tests/adapters/own.c \
	tests/adapters/tasks.c tests/adapters/Pools.java tests/support/programs.sh \
	tests/adapters/Names.java tests/adapters/Removals.java tests/adapters/Taskless.java
TESTS_ENVIRONMENT = WSVIZ=$(abs_builddir)/wsviz SOURCE=$(abs_srcdir) CC="$(CC)" CXX="$(CXX)" \
	JAVA_HOME="$(JAVA_HOME)" TARBALL=$(abs_builddir)/$(distdir).tar.gz

if HAVE_CHECK
test_programs = tests/library tests/viewer
check_PROGRAMS = $(test_programs) tests/no-membarrier
TESTS = $(test_programs) $(test_scripts) $(adapter_scripts)
else
check-local:
	@echo "The tests need Check 0.11 or later: install it, and run configure again." >&2; false
endif

tests_library_SOURCES = \
	tests/library.c \
	tests/support/suite.c tests/support/suite.h tests/support/areas.h tests/support/pools.h \
	tests/support/death.h \
	tests/runtime/deque.c tests/runtime/failure.c tests/runtime/forkjoin.c \
	tests/runtime/jobs.c tests/runtime/memory.c tests/runtime/pitfalls.c \
	tests/runtime/process.c tests/runtime/waiting.c
tests_library_LDADD = libruntime.a $(CHECK_LIBS)
tests_library_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=wake_joiner,--wrap=job_count_finished

tests_no_membarrier_SOURCES = tests/support/no-membarrier.c
tests_no_membarrier_LDADD = libruntime.a

tests_viewer_SOURCES = \
	tests/viewer.c \
	tests/support/suite.c tests/support/suite.h tests/support/story.c tests/support/story.h \
	tests/support/rig.h tests/support/picture.h \
	tests/probe/ring.c \
	tests/trace/chunk.c tests/trace/merge.c \
	tests/model/cursor.c tests/model/fold.c tests/model/recording.c tests/model/runs.c \
	tests/model/span.c tests/model/steering.c \
	tests/report/format.c \
	tests/ui/keys.c tests/ui/lessons.c tests/ui/playback.c tests/ui/screen.c tests/ui/words.c
tests_viewer_LDADD = libviewer.a libruntime.a $(VIEWER_LIBS) $(CHECK_LIBS)


# The proofs run a second build of the runtime, in which a model sees every shared access.
if HAVE_CHECK
check_LIBRARIES = libhooked.a
test_programs += tests/proofs/interleavings
if HAVE_RELACY
test_programs += tests/proofs/orderings
endif
endif
EXTRA_DIST += tests/proofs/README.md

libhooked_a_CPPFLAGS = $(AM_CPPFLAGS) -include $(srcdir)/tests/proofs/hooks.h
libhooked_a_SOURCES = \
	src/runtime/cancel.c src/runtime/deadlock.c src/runtime/deque.c src/runtime/join.c \
	src/runtime/queue.c src/runtime/schedulers.c src/runtime/sleep.c src/runtime/spill.c \
	src/runtime/steal.c src/runtime/task.c src/runtime/worker.c src/runtime/jobs/inbox.c \
	src/runtime/jobs/job.c src/runtime/jobs/pool.c src/runtime/jobs/share.c \
	src/runtime/jobs/store.c src/runtime/jobs/submit.c src/runtime/jobs/waiting.c \
	src/runtime/watch/events.c src/runtime/watch/watch.c

proof_sources = \
	tests/proofs/cases.c tests/proofs/cases.h tests/proofs/deque.c tests/proofs/hooks.c \
	tests/proofs/hooks.h tests/proofs/model.h tests/proofs/sleep.c tests/support/suite.c \
	src/probe/attach.c src/probe/gate.c src/probe/link.c src/base/platform.c src/probe/probe.c \
	src/probe/intern.c src/runtime/error.c src/runtime/jobs/process.c \
	src/runtime/watch/steer.c src/runtime/watch/stepped.c

tests_proofs_interleavings_SOURCES = \
	tests/proofs/interleavings.c tests/proofs/gate.c $(proof_sources)
tests_proofs_interleavings_LDADD = libhooked.a $(CHECK_LIBS)

tests_proofs_orderings_SOURCES = tests/proofs/orderings.c tests/proofs/relacy.cc $(proof_sources)
tests_proofs_orderings_LDADD = libhooked.a $(CHECK_LIBS)

EXTRA_PROGRAMS = tests/seeks tests/delays
tests_delays_SOURCES = tests/bench/delays.c
tests_delays_LDADD = libruntime.a
tests_seeks_SOURCES = tests/bench/seeks.c
tests_seeks_LDADD = $(wsviz_LDADD)

EXTRA_DIST += tests/bench/peers.sh tests/bench/peers

bench: all $(EXTRA_PROGRAMS)
	$(TESTS_ENVIRONMENT) $(srcdir)/tests/bench/run.sh

EXTRA_DIST += tests/fuzz/reader.c tests/fuzz/run.sh

fuzz: wsviz
	$(TESTS_ENVIRONMENT) FUZZ_LIBS="$(VIEWER_LIBS)" \
	    FUZZ_FLAGS="-D_GNU_SOURCE -I$(abs_srcdir)/src $(VIEWER_CFLAGS)" $(srcdir)/tests/fuzz/run.sh

# The same tests with many more seeds, every number of workers and the longest runs; and fuzzing.
soak: fuzz
	WSVIZ_SEEDS=10 $(MAKE) $(AM_MAKEFLAGS) check
	$(MAKE) $(AM_MAKEFLAGS) dist
	for script in $(soak_scripts); do $(TESTS_ENVIRONMENT) $(srcdir)/$$script || exit; done

soak_scripts = tests/soak/jdks.sh tests/soak/compilers.sh \
	tests/soak/install.sh tests/soak/aarch64.sh tests/soak/debian.sh \
	tests/soak/toolchains.sh tests/soak/libcs.sh
EXTRA_DIST += tests/support/builds.sh tests/soak/glibc-names.c
EXTRA_DIST += $(soak_scripts) tests/recordings tests/golden man/figures

# The README's pictures, from the real dashboard.
figures: all
	$(TESTS_ENVIRONMENT) $(srcdir)/man/figures/record.sh

.PHONY: bench figures fuzz soak
