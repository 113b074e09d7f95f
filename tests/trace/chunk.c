#include "trace/chunk.h"

#include "probe/record.h"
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

/* Every kind and detail, with each of its fields at its limit. */
START_TEST(each_row_of_the_table_comes_back_from_a_ring_and_a_chunk) {
    const EventLayout layout = event_layouts[_i];
    const bool has_values = layout.fields & (FIELD_LABEL | FIELD_VALUES);
    Event event = {.task = 7,
                   .kind = (uint8_t)_i,
                   .victim = layout.last_victim,
                   .text = layout.last_text,
                   .value =
                       layout.fields & (FIELD_LABEL | FIELD_RESULT | FIELD_VALUE) ? UINT64_MAX : 0,
                   .values = {has_values, -has_values, has_values ? INT64_MIN : 0}};
    Encoder *encoder = encoder_new();
    Bytes bytes = {0};
    for (; event.detail < layout.details; event.detail++) {
        Word words[LONGEST_RECORD] = {0};
        Event copy = {0};
        record_put(words, event);
        record_get(words, words[0], record_kind(words[0]), &copy);
        REQUIRE(memcmp(&copy, &event, sizeof event) == 0);
        encoder_add(encoder, &event, 1, &(Digest){0});
        encoder_finish(encoder, &bytes);
        ck_assert_uint_eq(chunk_decode(&bytes, decoded), 1);
        REQUIRE(memcmp(decoded, &event, sizeof event) == 0);
    }
    ck_assert(layout.details <= MAX_DETAILS && !event_is_valid(&event));
    encoder_free(encoder);
    bytes_free(&bytes);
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
    tcase_add_loop_test(tests, each_row_of_the_table_comes_back_from_a_ring_and_a_chunk, 0,
                        EVENT_KINDS);
    tcase_add_loop_test(tests, a_chunk_cut_short_is_refused, 0, seeds(2));
}
