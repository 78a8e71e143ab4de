#include "deflate.h"

#include <pthread.h>

enum { DEFLATE_LEVEL = 1 };

struct state {
    struct libdeflate_compressor *compressor;
    struct libdeflate_decompressor *decompressor;
    struct buffer scratch;
};

static pthread_key_t key;

static void free_state(void *memory)
{
    struct state *state = memory;
    libdeflate_free_compressor(state->compressor);
    libdeflate_free_decompressor(state->decompressor);
    buffer_free(&state->scratch);
    mem_free(state);
}

static void create_key(void)
{
    int error = pthread_key_create(&key, free_state);
    ASSERT(error == 0);
}

static struct state *own_state(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct state *state = pthread_getspecific(key);
    if (state) return state;

    state = mem_zeroed(1, sizeof *state);
    state->compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    state->decompressor = libdeflate_alloc_decompressor();
    ASSERT(state->compressor && state->decompressor);
    pthread_setspecific(key, state);
    return state;
}

struct libdeflate_compressor *thread_compressor(void)
{
    return own_state()->compressor;
}

struct libdeflate_decompressor *thread_decompressor(void)
{
    return own_state()->decompressor;
}

uint8_t *thread_scratch(size_t size)
{
    return buffer_reserve(&own_state()->scratch, size);
}
