#include "shardstone/base.h"

#include <stdio.h>

#ifdef USE_MIMALLOC
#include <mimalloc.h>
#define ALLOCATOR(name) mi_##name
#else
#define ALLOCATOR(name) name
#endif

void assert_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "shardstone: internal error at %s:%d: %s\n", file, line, condition);
    abort();
}

static void *checked(void *memory)
{
    if (memory) return memory;
    fputs("shardstone: out of memory\n", stderr);
    abort();
}

void *mem_alloc(size_t size)
{
    return checked(ALLOCATOR(malloc)(MAX(size, 1)));
}

void *mem_zeroed(size_t count, size_t size)
{
    return checked(ALLOCATOR(calloc)(MAX(count, 1), MAX(size, 1)));
}

void *mem_aligned(size_t count, size_t size)
{
    size_t total = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    return memset(checked(ALLOCATOR(aligned_alloc)(CACHE_LINE, total)), 0, total);
}

void *mem_resize(void *memory, size_t size)
{
    return checked(ALLOCATOR(realloc)(memory, MAX(size, 1)));
}

void *mem_copy(const void *source, size_t size)
{
    void *copy = mem_alloc(size);
    return size ? memcpy(copy, source, size) : copy;
}

char *mem_string(const char *text, size_t length)
{
    char *copy = mem_alloc(length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void mem_free(void *memory)
{
    ALLOCATOR(free)(memory);
}

void *vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = MAX(needed, MAX((size_t)*capacity * 2, 4));
    ASSERT(grown <= UINT32_MAX);
    *capacity = (uint32_t)grown;
    return mem_resize(items, grown * item_size);
}
