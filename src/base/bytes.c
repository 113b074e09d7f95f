#include "base/bytes.h"

#include "base/problem.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

void bytes_grow(Bytes *bytes, size_t more) {
    bytes->capacity = 2 * bytes->size + more + 1;
    bytes->data = resize(bytes->data, bytes->capacity, 1);
}

void bytes_add(Bytes *bytes, const void *data, size_t size) {
    if (size)
        memcpy(bytes_room(bytes, size), data, size);
    bytes->size += size;
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

Reader read_part(Reader *reader, uint64_t size) {
    if (size > (uint64_t)(reader->end - reader->at))
        return *reader = (Reader){reader->end, reader->end, true};
    const unsigned char *start = reader->at;
    reader->at = size ? start + size : start;
    return (Reader){start, reader->at, false};
}

void read_into(Reader *reader, void *data, size_t size) {
    const Reader part = read_part(reader, size);
    if (part.failed)
        memset(data, 0, size);
    else if (size)
        memcpy(data, part.at, size);
}

void bytes_pack(const Bytes *plain, Bytes *packed) {
    static ZSTD_CCtx *context; /* costs more to make than a chunk does to pack */
    if (!context) {
        context = checked(ZSTD_createCCtx());
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    }
    const size_t bound = ZSTD_compressBound(plain->size);
    packed->size = 0;
    const size_t size =
        ZSTD_compress2(context, bytes_room(packed, bound), bound, plain->data, plain->size);
    checked(ZSTD_isError(size) ? NULL : packed); /* within the bound, only memory can fail */
    packed->size = size;
}

bool bytes_unpack(const Bytes *packed, Bytes *plain, size_t limit) {
    const unsigned long long size = ZSTD_getFrameContentSize(packed->data, packed->size);
    plain->size = 0;
    if (size > limit)
        return false;
    if (ZSTD_decompress(bytes_room(plain, size), size, packed->data, packed->size) != size)
        return false;
    plain->size = size;
    return true;
}
