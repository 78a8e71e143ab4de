/* A loop's share of a UDP port: one socket, and peers that it turns into connections. Its functions run on
 * the loop's thread. */
#pragma once

#include "shardstone/base.h"

struct loop;

struct service {
    int fd;
    struct loop *loop; /* Set when the loop starts. */
    void (*readable)(struct service *service);
    /* The loop was woken, perhaps for it. */
    void (*take_mail)(struct service *service);
    /* At the end of each pass. Returns when it is next due: WAIT_FOREVER only if it has no peers, which a
     * stopping loop waits for. */
    int64_t (*flush)(struct service *service);
};
