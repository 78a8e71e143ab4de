/* Assertions, allocation and growable arrays, for every part.
 * The headers in this folder are internal: they may change in any release. */
#pragma once

#include <assert.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define MUST_USE __attribute__((warn_unused_result))

/* For our own mistakes only, never for a client's. It stays on in release builds. */
#define ASSERT(condition)                                                                                    \
    (__builtin_expect(!!(condition), 1) ? (void)0 : assert_failed(#condition, __FILE__, __LINE__))
_Noreturn void assert_failed(const char *condition, const char *file, int line);

/* These abort when memory runs out, so they never return NULL. */
__attribute__((returns_nonnull)) void *mem_alloc(size_t size);
__attribute__((returns_nonnull)) void *mem_zeroed(size_t count, size_t size);
/* Zeroed, and aligned to a cache line. */
__attribute__((returns_nonnull)) void *mem_aligned(size_t count, size_t size);
__attribute__((returns_nonnull)) void *mem_resize(void *memory, size_t size);
__attribute__((returns_nonnull)) void *mem_copy(const void *source, size_t size);
/* Copies `length` bytes and ends them with a NUL. */
__attribute__((returns_nonnull)) char *mem_string(const char *text, size_t length);
void mem_free(void *memory);

/* A growable array; all zeros is empty. The macros evaluate `vec` more than once. */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        uint32_t count, capacity;                                                                            \
    }
#define VEC_RESERVE(vec, total)                                                                              \
    ((total) > (vec)->capacity                                                                               \
         ? (void)((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (total), sizeof(*(vec)->items)))   \
         : (void)0)
#define VEC_PUSH(vec, ...)                                                                                   \
    (VEC_RESERVE(vec, (vec)->count + 1), (void)((vec)->items[(vec)->count++] = (__VA_ARGS__)))
/* Fills the gap with the last item, so order is not kept. */
#define VEC_SWAP_REMOVE(vec, index)                                                                          \
    ((void)((vec)->items[index] = (vec)->items[(vec)->count - 1]), (void)(vec)->count--)
#define VEC_REMOVE_FIRST(vec, number)                                                                        \
    ((number) ? (void)memmove((vec)->items, (vec)->items + (number),                                         \
                              ((vec)->count -= (number)) * sizeof(*(vec)->items))                            \
              : (void)0)
#define VEC_FREE(vec) (mem_free((vec)->items), (void)memset(vec, 0, sizeof(*(vec))))
#define VEC_SORT(vec, compare)                                                                               \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare) : (void)0)
/* `item` points at each in turn. The array must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define VEC_EACH(item, vec)                                                                                  \
    for (__auto_type item = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

__attribute__((returns_nonnull)) void *vec_grow(void *items, uint32_t *capacity, size_t needed,
                                                size_t item_size);

/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline bool bits_test(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> (index % 64) & 1;
}

static inline void bits_set(uint64_t *bits, size_t index)
{
    bits[index / 64] |= UINT64_C(1) << (index % 64);
}

static inline void bits_clear(uint64_t *bits, size_t index)
{
    bits[index / 64] &= ~(UINT64_C(1) << (index % 64));
}
