#include "send_queue.h"

void send_queue_push(struct send_queue *queue, struct piece piece)
{
    if (piece.length == 0) {
        mem_free(piece.memory);
        return;
    }
    VEC_PUSH(&queue->pieces, piece);
    queue->length += piece.length;
}

size_t send_queue_peek(const struct send_queue *queue, struct iovec *parts, size_t most)
{
    size_t count = MIN(queue->pieces.count, most);
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct iovec){ (void *)queue->pieces.items[i].bytes, queue->pieces.items[i].length };
    return count;
}

size_t send_queue_consume(struct send_queue *queue, size_t length)
{
    ASSERT(length <= queue->length);
    queue->length -= length;
    size_t from_realm = 0;
    struct piece *first = queue->pieces.items, *piece = first;
    while (length > 0) {
        size_t taken = MIN(length, piece->length);
        if (piece->from_realm) from_realm += taken;
        length -= taken;
        piece->bytes += taken;
        piece->length -= taken;
        if (piece->length == 0) mem_free(piece++->memory);
    }
    queue->pieces.count -= (uint32_t)(piece - first);
    if (queue->pieces.count) memmove(first, piece, queue->pieces.count * sizeof *piece);
    return from_realm;
}

void send_queue_free(struct send_queue *queue)
{
    VEC_EACH (piece, &queue->pieces) mem_free(piece->memory);
    VEC_FREE(&queue->pieces);
    queue->length = 0;
}
