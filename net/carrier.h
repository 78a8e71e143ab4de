/* What moves one connection's bytes: a backend for a socket, or a service for one of its peers. It reports
 * through the "for carriers" functions of connection.h. */
#pragma once

struct connection;

struct carrier {
    /* Starts or stops receiving, as `wants_input` says. Bytes already under way may still be reported. */
    void (*watch)(struct connection *connection);
    /* Sends `message`, or its beginning. */
    void (*send)(struct connection *connection);
    /* The last byte was sent. It may be told so more than once. */
    void (*finish)(struct connection *connection);
    /* Brings whatever is under way for the connection to an end. */
    void (*forget)(struct connection *connection);
    /* The connection is about to be freed. Optional. */
    void (*release)(struct connection *connection);
};
