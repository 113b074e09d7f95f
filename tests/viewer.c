/* The tests of the viewer. WSVIZ names the program, for those that start real runs. */
#include "support/areas.h"

int main(void) {
    static const Area areas[] = {
        {"ring", ring_tests},         {"merge", merge_tests},         {"chunk", chunk_tests},
        {"fold", fold_tests},         {"cursor", cursor_tests},       {"runs", runs_tests},
        {"span", span_tests},         {"recording", recording_tests}, {"format", format_tests},
        {"screen", screen_tests},     {"playback", playback_tests},   {"words", words_tests},
        {"steering", steering_tests}, {"lessons", lessons_tests},     {"keys", keys_tests},
    };
    return run_areas(areas, COUNT_OF(areas));
}
