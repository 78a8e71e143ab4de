/* From parcels and the protocol's own replies to the socket. */
#include "loop.h"

void connection_request_flush(struct connection *connection)
{
    if (!connection->unflushed) VEC_PUSH(&connection->loop->unflushed, connection);
    connection->unflushed = true;
}

static void enqueue(struct connection *connection, struct piece piece)
{
    if (!connection_is_open(connection)) {
        mem_free(piece.memory);
        return;
    }
    if (connection->output.length == 0) connection->progress_ns = connection->loop->now_ns;
    send_queue_push(&connection->output, piece);
    connection_request_flush(connection);
}

void connection_write(struct connection *connection, struct buffer *bytes)
{
    enqueue(connection, (struct piece){ bytes->bytes, bytes->length, .memory = bytes->bytes });
    *bytes = (struct buffer){ 0 };
}

void connection_write_shared(struct connection *connection, const struct buffer *bytes)
{
    enqueue(connection, (struct piece){ .bytes = bytes->bytes, .length = bytes->length });
}

void connection_deliver(struct connection *connection, struct parcel *parcel)
{
    bool last = parcel->last;
    enqueue(connection,
            (struct piece){ parcel->bytes, parcel->length, .memory = parcel, .from_realm = true });
    if (!last) return;
    connection->realm_holds_link = false;
    connection_close(connection);
}

void connection_shut_down(struct connection *connection)
{
    if (connection->input_ended || shutdown(connection->fd, SHUT_WR) != 0) connection_abort(connection);
}

void connection_flush(struct connection *connection)
{
    if (connection->output.length > LINK_QUEUED_BYTES_MAX)
        connection_drop(connection, "The client reads too slowly");
    connection->unflushed = false;
    if (connection->stage == STAGE_GONE || connection->sending) return;

    if (connection->output.length) {
        connection->message.msg_iov = connection->parts;
        connection->message.msg_iovlen =
            send_queue_peek(&connection->output, connection->parts, SEND_PARTS_MAX);
        connection->carrier->send(connection);
    } else if (connection->stage == STAGE_LEAVING) {
        connection->carrier->finish(connection);
    }
}

void connection_sent(struct connection *connection, size_t length)
{
    size_t from_realm = send_queue_consume(&connection->output, length);
    if (from_realm)
        atomic_fetch_sub_explicit(&connection->link->queued_bytes, (uint32_t)from_realm,
                                  memory_order_relaxed);
    if (length) connection->progress_ns = connection->loop->now_ns;
    if (connection->output.length || connection->stage == STAGE_LEAVING) connection_request_flush(connection);
}
