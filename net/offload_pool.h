/* The threads behind offload.h, shared by all loops. None starts before it has work. */
#pragma once

#include "offload.h"

struct offload_pool;

struct offload_pool *offload_pool_create(void);
/* From now on work goes back to its loop without running. */
void offload_pool_stop(struct offload_pool *pool);
/* After the loops have ended and before they are freed, since the threads wake them. */
void offload_pool_free(struct offload_pool *pool);
/* Finishes the work that has come back to the loop. */
void loop_finish_offloads(struct loop *loop);
