/* Gives each different text a number, which is all that an event carries of it. */
#include "probe/probe.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { NO_MORE_TEXTS = 1, CONTENT_PLACES = 2 * MAX_TEXTS, ADDRESS_PLACES = 1 << KNOWN_BITS };

/* FNV-1a, since libwsviz may need no library but libc. */
static size_t place_of(const char *text) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < TEXT_SIZE - 1 && text[i]; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash % CONTENT_PLACES;
}

/* The caller holds the lock. */
static TextId intern(Probe *probe, const char *text, Site site) {
    Channel *channel = probe->channel;
    size_t place = place_of(text);
    for (; probe->by_content[place]; place = (place + 1) % CONTENT_PLACES) {
        const TextId id = (TextId)(probe->by_content[place] - 1);
        if (strncmp(channel->texts[id], text, TEXT_SIZE - 1) == 0 &&
            channel->sites[id].binary == site.binary)
            return id;
    }
    const uint32_t id = atomic_load(&channel->text_count);
    if (id >= MAX_TEXTS || probe->forked)
        return NO_MORE_TEXTS;
    snprintf(channel->texts[id], TEXT_SIZE, "%s", text);
    channel->sites[id] = site;
    probe->by_content[place] = (TextId)(id + 1);
    atomic_store(&channel->text_count, id + 1);
    return (TextId)id;
}

TextId probe_intern(Probe *probe, const char *text) {
    pthread_mutex_lock(&probe->lock);
    const TextId id = intern(probe, text, (Site){0});
    pthread_mutex_unlock(&probe->lock);
    return id;
}

/* ---- Constants ---- */

/* The key's place, or the free one where it belongs. */
static KnownText *find_known(Probe *probe, uint64_t key) {
    size_t place = hash_bits(key, KNOWN_BITS);
    for (uint64_t found; (found = probe->by_address[place].key) && found != key;)
        place = (place + 1) % ADDRESS_PLACES;
    return &probe->by_address[place];
}

TextId probe_intern_unknown(Probe *probe, const char *text, uint64_t key) {
    KnownText *known = find_known(probe, key);
    if (known->key == key)
        return known->id;
    pthread_mutex_lock(&probe->lock);
    const TextId id = intern(probe, text, (Site){0});
    known = find_known(probe, key);
    if (!known->key && probe->addresses < ADDRESS_PLACES / 2) {
        probe->addresses++;
        known->id = id;
        known->key = key;
    }
    pthread_mutex_unlock(&probe->lock);
    return id;
}

/* ---- Sites ---- */

static void wait_until_read(Channel *channel, TextId id) {
    enum { LOOKS = 1000, BETWEEN_LOOKS_NS = 100000 };
    link_ring_bell();
    for (int look = 0; look < LOOKS && channel->texts_read <= id && channel_is_read(channel);
         look++)
        nanosleep(&(struct timespec){0, BETWEEN_LOOKS_NS}, NULL);
}

TextId probe_intern_site(Probe *probe, const char *text, const char *binary, uint64_t offset) {
    char(*binaries)[PATH_SIZE] = probe->channel->binaries;
    pthread_mutex_lock(&probe->lock);
    uint32_t index = 0;
    while (index < MAX_BINARIES && *binaries[index] && strcmp(binaries[index], binary) != 0)
        index++;
    const bool is_new = index < MAX_BINARIES && !*binaries[index];
    if (is_new)
        snprintf(binaries[index], PATH_SIZE, "%s", binary);
    const TextId id = intern(probe, text, (Site){index < MAX_BINARIES ? index + 1 : 0, offset});
    pthread_mutex_unlock(&probe->lock);
    if (is_new)
        wait_until_read(probe->channel, id);
    return id;
}
