/* What chests and barrels hold. A click moves items between a player and up to two chunks, so containers
 * change only in the serial step, or when their block goes. */
#pragma once

#include "shardstone/window.h"
#include "terrain.h"

/* It exists only while it is open or holds something. */
struct container {
    struct item_stack slots[CONTAINER_SLOTS];
    uint32_t serial; /* Tells it from an earlier one in the same place. */
    uint32_t viewers;
};

struct container_ref {
    struct block_pos pos;
    uint32_t serial;
};

/* NULL once its block has been replaced. */
struct container *container_find(const struct realm *realm, struct container_ref ref);
/* For the plot's owner: the block at `pos` has been replaced, so what it held falls out. */
void container_spill(const struct realm *realm, struct worker *worker, struct plot *plot,
                     struct block_pos pos);

/* Serial. */

/* False when the chunk has too many. */
MUST_USE bool container_open(struct realm *realm, struct block_pos pos, struct container_ref *ref);
void container_close(struct realm *realm, struct container_ref ref);
void containers_free(struct plot *plot);
