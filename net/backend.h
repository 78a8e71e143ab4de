/* How a loop talks to the kernel. Every function runs on the loop's thread, and reports what happened through
 * the "for backends" functions of loop.h and connection.h. */
#pragma once

#include "shardstone/base.h"

struct connection;
struct loop;

#define WAIT_FOREVER INT64_MAX

struct backend {
    const char *name;
    /* Sets `loop->io` and watches `loop->wake_fd`. On failure returns the step that failed, and sets errno.
     */
    const char *(*open)(struct loop *loop);
    /* Once the loop has no connections. */
    void (*close)(struct loop *loop);
    /* Accepts connections until one attempt fails. */
    void (*accept)(struct loop *loop);
    /* Starts or stops receiving, as `wants_input` says. Bytes already under way may still be reported. */
    void (*watch)(struct connection *connection);
    /* Sends `message`, or its beginning. */
    void (*send)(struct connection *connection);
    /* Brings whatever is under way for the connection to an end. */
    void (*forget)(struct connection *connection);
    /* Starts what was asked for, waits until something has happened, and reports it. Returns how much did. */
    unsigned (*poll)(struct loop *loop, int64_t timeout_ns);
};

extern const struct backend uring_backend, epoll_backend;
