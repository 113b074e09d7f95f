#include "ui/views/chart.h"

#include "ui/views/timeline.h"
#include "ui/views/widgets.h"

#include <math.h>
#include <string.h>

static Pane frame(Pane pane, const Comparison *comparison, const KeyMap *keys) {
    pane = pane_inset(pane);
    const Pane heading = take_top(&pane, 1);
    put_text(heading, put_text(heading, 0, 0, bold(COLOUR_KEY), "wsviz") + 2, 0, bold(COLOUR_PLAIN),
             comparison->title);
    draw_hints(take_bottom(&pane, 1), keys, false);
    return pane;
}

/* What a column's height stands for. */
typedef struct {
    bool speedup, logarithmic;
    double least, most;
} Scale;

static Scale scale_of(const Comparison *comparison) {
    Scale scale = {strcmp(comparison->option, "workers") == 0, false, INFINITY, 0};
    for (const Variant *variant = comparison->variants;
         variant < comparison->variants + comparison->count; variant++) {
        if (variant->outcome.status != STATUS_OK)
            continue;
        const double value = scale.speedup ? fmax(variant_speedup(variant), variant_bound(variant))
                                           : (double)variant->elapsed;
        scale.least = fmin(scale.least, fmax(value, 1));
        scale.most = fmax(scale.most, value);
    }
    scale.logarithmic = !scale.speedup && scale.most > 20 * scale.least;
    return scale;
}

static int eighths_of(const Scale *scale, double value, int rows) {
    const double floor = scale->least / 2;
    const double share = scale->logarithmic
                             ? log(fmax(value, floor) / floor) / log(scale->most / floor)
                             : value / fmax(scale->most, 1e-9);
    return larger((int)lround(8 * rows * fmin(share, 1)), 1);
}

static void draw_column(Pane pane, const Comparison *comparison, const Scale *scale, int index,
                        bool chosen) {
    const Variant *variant = &comparison->variants[index];
    put_centred(take_bottom(&pane, 1), 0, chosen ? filled(COLOUR_KEY) : plain(COLOUR_PLAIN),
                variant->value);
    if (variant->outcome.status != STATUS_OK) {
        put_centred(pane, pane.height - 1, bold(COLOUR_STEAL),
                    status_names[variant->outcome.status]);
        return;
    }
    const int rows = pane.height - 1;
    const int width = clamped(pane.width - 2, 1, 10);
    const int left = (pane.width - width) / 2;
    const int eighths = eighths_of(
        scale, scale->speedup ? variant_speedup(variant) : (double)variant->elapsed, rows);
    const int top = pane.height - (eighths + 7) / 8;
    if (scale->speedup) {
        const int y = pane.height - (eighths_of(scale, variant_bound(variant), rows) + 7) / 8;
        put_run(pane, 0, y, pane.width - 1, plain(COLOUR_WARN), L'╌');
    }
    for (int row = 0; 8 * row < eighths; row++) {
        const Style style = {chosen ? COLOUR_KEY : COLOUR_ORIGINAL,
                             eighths - 8 * row >= 8 ? LOOK_SOLID : LOOK_PLAIN};
        put_run(pane, left, pane.height - 1 - row, width, style,
                block_of_height(eighths - 8 * row));
    }
    const Phrase figure = scale->speedup ? phrase("%.1f", variant_speedup(variant))
                          : comparison->clock == CLOCK_PACED
                              ? in_short(variant->elapsed)
                              : duration(variant->elapsed, CLOCK_REAL);
    put_centred(pane, top - 1, plain(COLOUR_PLAIN), figure.text);
}

void draw_comparison(Pane pane, const Comparison *comparison, int chosen) {
    pane = frame(pane, comparison, &comparison_keys);
    put_text(take_bottom(&pane, pane.height > 10), 0, 0, plain(COLOUR_MUTED),
             comparison_note(comparison));
    const int count = (int)comparison->count;
    const Table table = comparison_table(comparison);
    Pane list = take_top(&pane, smaller(count + 1, larger(pane.height / 2, 2)));
    put_text(take_top(&list, 1), 2, 0, plain(COLOUR_MUTED), table_line(&table, 0).text);
    const int top = first_shown(chosen, count, list.height);
    for (int i = top; i < count && i < top + list.height; i++) {
        const Colour colour =
            comparison->variants[i].outcome.status == STATUS_OK ? COLOUR_PLAIN : COLOUR_STEAL;
        pane_mark(pane_row(list, i - top), SPOT_ROW, (uint64_t)i);
        put_glyph(list, 0, i - top, bold(COLOUR_KEY), i == chosen ? L'▶' : ' ');
        put_text(list, 2, i - top, i == chosen ? bold(colour) : plain(colour),
                 table_line(&table, (unsigned)i + 1).text);
    }
    if (pane.height < 6)
        return;
    const Scale scale = scale_of(comparison);
    const Pane chart = put_box(pane, plain(COLOUR_BORDER),
                               scale.speedup       ? "speed-up: higher is better; ╌ is its bound"
                               : scale.logarithmic ? "elapsed, on a log scale: lower is better"
                                                   : "elapsed: lower is better");
    const int width = chart.width / larger(count, 1);
    for (int i = 0; i < count; i++)
        draw_column(pane_part(chart, i * width + chart.width % count / 2, 0, width, chart.height),
                    comparison, &scale, i, i == chosen);
}

void draw_race(Pane pane, const Comparison *comparison, const Race *race) {
    pane = frame(pane, comparison, &race_keys);
    uint64_t end = 1;
    for (unsigned i = 0; i < race->count; i++)
        if (race->tapes[i]->latest.facts.times.elapsed > end)
            end = race->tapes[i]->latest.facts.times.elapsed;
    const uint64_t now = race->share < 1 ? (uint64_t)(race->share * (double)end) : end;
    draw_axis(take_top(&pane, 1), comparison->clock, 0, end, now);
    if (pane.height > 7 * (int)race->count)
        draw_legend(take_bottom(&pane, 1));

    for (unsigned i = 0; i < race->count; i++) {
        const Tape *tape = race->tapes[i];
        Pane part = take_top(&pane, pane.height / (int)(race->count - i));
        const Pane name = take_top(&part, 1);
        const int x = put_text(
            name, 0, 0, bold(COLOUR_PLAIN),
            phrase("%s %s", comparison->option, comparison->variants[race->first + i].value).text);
        const uint64_t elapsed = tape->latest.facts.times.elapsed;
        const bool ok = tape->outcome.status == STATUS_OK;
        const Phrase ending =
            phrase("%s after %s%s", ok ? "done" : status_names[tape->outcome.status],
                   duration(elapsed, comparison->clock).text,
                   comparison->clock == CLOCK_REAL ? ", traced" : "");
        if (now >= elapsed)
            put_text(name, x + 2, 0, bold(ok ? COLOUR_GOOD : COLOUR_STEAL), ending.text);
        if (part.height < (int)tape->latest.facts.workers)
            put_right(name, name.width, 0, plain(COLOUR_MUTED),
                      phrase("%d of %u workers", part.height, tape->latest.facts.workers).text);
        draw_lanes(part, tape, (Lanes){0, end, now, 0, NOBODY});
    }
}
