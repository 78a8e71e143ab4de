#include "player_list.h"

#include "skin.h"

enum { ENTRIES_PER_PACKET = 1000, VARIANT_REMOVE = 0, VARIANT_ADD = 1, ACTION_ADD = 0, ACTION_REMOVE = 1 };

/* Replaces the writer's bytes by a ready batch, and says whether that is small enough. */
static bool try_listing(struct bedrock_writer *writer, const struct list_entry *entry,
                        const struct skin *skin)
{
    writer->out->length = 0;
    struct buffer *out = bedrock_begin(writer, BP_PLAYER_LIST);
    buffer_varint(out, 1);
    buffer_varint(out, VARIANT_ADD);
    buffer_u8(out, ACTION_ADD);
    bedrock_write_uuid(out, entry->profile->uuid);
    bedrock_write_zigzag(out, entry->entity);
    bedrock_write_text(out, entry->profile->name);
    buffer_append(out, (uint8_t[3]){ 0 }, 3); /* No ids for Xbox, PlayFab or the platform's chat. */
    bedrock_write_le(out, BEDROCK_PLATFORM_WINDOWS, sizeof(uint32_t));
    bedrock_write_skin(out, skin);
    buffer_append(out, (uint8_t[3]){ 0 }, 3); /* Not a teacher, the host or a split screen's guest. */
    bedrock_write_le(out, UINT32_MAX, sizeof(uint32_t)); /* White on the locator bar. */
    bedrock_end(writer);
    bedrock_compress(writer, 0);
    return out->length <= BEDROCK_LISTING_BYTES_MAX;
}

static void write_listing(struct bedrock_writer *writer, const struct list_entry *entry)
{
    static const unsigned channel_bits[] = { 8, 5, 4, 3, 2 };
    struct skin skin;
    for (size_t i = 0; entry->profile->skin && i < ARRAY_LENGTH(channel_bits); i++) {
        skin = *entry->profile->skin;
        skin_coarsen(&skin, channel_bits[i]);
        if (try_listing(writer, entry, &skin)) return;
    }
    skin_draw_default(&skin, entry->profile->uuid);
    bool fits = try_listing(writer, entry, &skin);
    ASSERT(fits);
}

/* Workers that race for an empty slot make the same bytes, and all use the first one's. */
static const struct buffer *listing_of(const struct bedrock_writer *writer, const struct list_entry *entry)
{
    _Atomic(struct buffer *) *slot = &entry->profile->listings->by_dialect[writer->dialect];
    struct buffer *listing = atomic_load_explicit(slot, memory_order_acquire);
    if (listing) return listing;

    struct buffer scratch = { 0 }, *made = mem_zeroed(1, sizeof *made);
    write_listing(&(struct bedrock_writer){ &scratch, .version = writer->version }, entry);
    buffer_append(made, scratch.bytes, scratch.length);
    buffer_free(&scratch);
    if (atomic_compare_exchange_strong(slot, &listing, made)) return made;
    buffer_free(made);
    mem_free(made);
    return listing;
}

void bedrock_encode_list_add(struct bedrock_writer *writer, const struct event *event)
{
    for (uint32_t i = 0; i < event->list.count; i++) {
        const struct buffer *listing = listing_of(writer, &event->list.entries[i]);
        buffer_append(writer->out, listing->bytes, listing->length);
    }
}

void bedrock_encode_list_remove(struct bedrock_writer *writer, const struct event *event)
{
    for (uint32_t first = 0; first < event->list.count; first += ENTRIES_PER_PACKET) {
        uint32_t count = MIN(event->list.count - first, ENTRIES_PER_PACKET);
        struct buffer *out = bedrock_begin(writer, BP_PLAYER_LIST);
        buffer_varint(out, count);
        for (uint32_t i = 0; i < count; i++) {
            buffer_varint(out, VARIANT_REMOVE);
            buffer_u8(out, ACTION_REMOVE);
            bedrock_write_uuid(out, event->list.entries[first + i].profile->uuid);
        }
        bedrock_end(writer);
    }
}
