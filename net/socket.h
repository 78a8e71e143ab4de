/* TCP sockets and their addresses. */
#pragma once

#include "shardstone/base.h"

/* `address` is numeric, or NULL for every address of both families. Returns -1 after logging why it failed.
 */
int socket_listen(const char *address, uint16_t port);
/* Writes the peer's address and port as text. */
void socket_describe_peer(int fd, char *out, size_t size);
