#include "trace/chunk.h"

#include "support/areas.h"
#include "support/story.h"

enum { TOLD = 3000 };

static Event told[TOLD], decoded[CHUNK_EVENTS];

static Bytes encode_story(uint64_t seed, size_t count) {
    Story story = story_new(seed, false);
    for (size_t i = 0; i < count; i++)
        told[i] = story_next(&story);
    told[count / 2] =
        (Event){told[count / 2].time, 0, EVENT_STALL, .worker = OUTSIDE, .value = UINT64_MAX};
    Bytes bytes = {0};
    Encoder *encoder = encoder_new();
    Digest digest = {0};
    encoder_add(encoder, told, count / 3, &digest);
    encoder_add(encoder, told + count / 3, count - count / 3, &digest);
    encoder_finish(encoder, &bytes);
    ck_assert(digest.time == told->time && digest.kinds & 1U << EVENT_STALL &&
              digest.workers & worker_bit(OUTSIDE));
    encoder_free(encoder);
    return bytes;
}

START_TEST(events_come_back_the_same) {
    Bytes plain = encode_story((uint64_t)_i, TOLD);
    Bytes packed = {0};
    bytes_pack(&plain, &packed);
    ck_assert(!bytes_unpack(&packed, &plain, 10));
    ck_assert(bytes_unpack(&packed, &plain, MAX_CHUNK_BYTES));
    ck_assert_uint_eq(chunk_decode(&plain, decoded), TOLD);
    ck_assert_mem_eq(told, decoded, sizeof told);

    packed.data[packed.size / 2] ^= 1;
    ck_assert(!bytes_unpack(&packed, &plain, MAX_CHUNK_BYTES));
    bytes_free(&plain);
    bytes_free(&packed);
}
END_TEST

START_TEST(a_chunk_cut_short_is_refused) {
    Bytes bytes = encode_story((uint64_t)_i, 100);
    while (bytes.size--)
        REQUIRE(!chunk_decode(&bytes, decoded));
    bytes_free(&bytes);
}
END_TEST

void chunk_tests(TCase *tests) {
    tcase_add_loop_test(tests, events_come_back_the_same, 0, seeds(8));
    tcase_add_loop_test(tests, a_chunk_cut_short_is_refused, 0, seeds(2));
}
