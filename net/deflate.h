/* libdeflate's state. Each thread has its own, made when first needed and freed when the thread ends. */
#pragma once

#include "shardstone/buffer.h"

#include <libdeflate.h>

struct libdeflate_compressor *thread_compressor(void);
struct libdeflate_decompressor *thread_decompressor(void);
/* Room to inflate into, until the thread's next call. */
uint8_t *thread_scratch(size_t size);
