/* The inventory, the screens that open over it, and the answers to stack requests. */
#include "item_codec.h"
#include "places.h"

enum { UI_SLOTS = 54, NO_ENTITY = -1, STATUS_OK = 0, STATUS_ERROR = 1 };

static void write_container_name(struct buffer *out, int32_t container)
{
    buffer_u8(out, (uint8_t)container);
    buffer_u8(out, false); /* It is no bundle. */
}

static uint32_t window_id(const struct bedrock_writer *writer, const struct event *event,
                          enum bedrock_id window)
{
    return window == BEDROCK_WINDOW_FIRST ? event->places.window : (uint32_t)writer->version->ids[window];
}

static void write_window(struct bedrock_writer *writer, const struct event *event, enum bedrock_id window,
                         uint32_t count)
{
    struct buffer *out = bedrock_begin(writer, BP_INVENTORY_CONTENT);
    buffer_varint(out, window_id(writer, event, window));
    buffer_varint(out, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        int place = bedrock_place_in_window(window, slot);
        bedrock_write_stack(out, writer->version,
                            place == PLACE_NONE ? (struct item_stack){ 0 } : event->places.stacks[place]);
    }
    write_container_name(out, 0); /* This and the next are only for bundles. */
    bedrock_write_stack(out, writer->version, (struct item_stack){ 0 });
    bedrock_end(writer);
}

static void encode_places(struct bedrock_writer *writer, const struct event *event)
{
    unsigned contained = window_container_slots(event->places.kind);
    write_window(writer, event, BEDROCK_WINDOW_INVENTORY, SLOT_OFF_HAND - SLOT_BACKPACK);
    write_window(writer, event, BEDROCK_WINDOW_ARMOR, SLOT_BACKPACK - SLOT_HEAD);
    write_window(writer, event, BEDROCK_WINDOW_OFFHAND, 1);
    write_window(writer, event, BEDROCK_WINDOW_UI, UI_SLOTS);
    if (contained) write_window(writer, event, BEDROCK_WINDOW_FIRST, contained);
}

static void encode_place(struct bedrock_writer *writer, const struct event *event)
{
    struct bedrock_slot at = bedrock_locate_place(event->places.index);
    /* Clients do not reliably take the off hand as a single slot. */
    if (at.window == BEDROCK_WINDOW_OFFHAND) {
        write_window(writer, event, at.window, 1);
        return;
    }
    struct buffer *out = bedrock_begin(writer, BP_INVENTORY_SLOT);
    buffer_varint(out, window_id(writer, event, at.window));
    buffer_varint(out, at.slot);
    buffer_u16(out, 0); /* Neither a bundle's name nor its item. */
    bedrock_write_stack(out, writer->version, event->places.stacks[event->places.index]);
    bedrock_end(writer);
}

static struct place_label label_of(const struct bedrock_version *version, const struct stack_change *change)
{
    if (change->label.container) return change->label;
    struct bedrock_slot at = bedrock_locate_place(change->place);
    return (struct place_label){ (uint8_t)version->ids[at.container], at.slot };
}

static void write_change(struct buffer *out, uint8_t slot, struct item_stack stack)
{
    buffer_u8(out, slot);
    buffer_u8(out, slot);
    buffer_u8(out, (uint8_t)stack.count);
    buffer_u8(out, stack.count != 0);
    if (stack.count) bedrock_write_zigzag(out, stack_short_id(stack));
    bedrock_write_stack_name(out, stack);
    bedrock_write_stack_name(out, stack); /* As filtered for profanity. */
    bedrock_write_zigzag(out, stack.damage);
}

/* Each container appears once, with all its slots. */
static void write_changes(struct bedrock_writer *writer, const struct stack_change *changes, uint32_t count)
{
    uint8_t slot_counts[UINT8_MAX + 1] = { 0 };
    uint32_t container_count = 0;
    for (uint32_t i = 0; i < count; i++)
        container_count += !slot_counts[label_of(writer->version, &changes[i]).container]++;
    buffer_varint(writer->out, container_count);
    for (uint32_t first = 0; first < count; first++) {
        uint8_t container = label_of(writer->version, &changes[first]).container;
        if (!slot_counts[container]) continue;
        write_container_name(writer->out, container);
        buffer_varint(writer->out, slot_counts[container]);
        slot_counts[container] = 0;
        for (uint32_t i = first; i < count; i++) {
            struct place_label label = label_of(writer->version, &changes[i]);
            if (label.container == container) write_change(writer->out, label.slot, changes[i].stack);
        }
    }
}

static void encode_answer(struct bedrock_writer *writer, const struct event *event)
{
    struct buffer *out = bedrock_begin(writer, BP_ITEM_STACK_RESPONSE);
    buffer_varint(out, 1);
    buffer_u8(out, event->answer.accepted ? STATUS_OK : STATUS_ERROR);
    bedrock_write_zigzag(out, event->answer.id);
    buffer_u8(out, event->answer.accepted);
    if (event->answer.accepted) write_changes(writer, event->answer.changes, event->answer.count);
    bedrock_end(writer);
}

static struct buffer *begin_window(struct bedrock_writer *writer, enum bedrock_packet name,
                                   const struct event *event)
{
    const int32_t *ids = writer->version->ids;
    enum bedrock_id type = event->open.kind == WINDOW_INVENTORY  ? BEDROCK_WINDOW_TYPE_INVENTORY
                           : event->open.kind == WINDOW_CRAFTING ? BEDROCK_WINDOW_TYPE_WORKBENCH
                                                                 : BEDROCK_WINDOW_TYPE_CONTAINER;
    struct buffer *out = bedrock_begin(writer, name);
    buffer_u8(out,
              event->open.id == WINDOW_ID_ANY ? (uint8_t)ids[BEDROCK_WINDOW_NONE] : (uint8_t)event->open.id);
    buffer_u8(out, (uint8_t)ids[type]);
    return out;
}

static void encode_open(struct bedrock_writer *writer, const struct event *event)
{
    struct buffer *out = begin_window(writer, BP_CONTAINER_OPEN, event);
    bedrock_write_position(out, event->open.pos);
    bedrock_write_zigzag(out, NO_ENTITY);
    bedrock_end(writer);
}

static void encode_close(struct bedrock_writer *writer, const struct event *event)
{
    buffer_u8(begin_window(writer, BP_CONTAINER_CLOSE, event), event->kind == EVENT_CLOSE_WINDOW);
    bedrock_end(writer);
}

static void encode_selected_slot(struct bedrock_writer *writer, const struct event *event)
{
    struct buffer *out = bedrock_begin(writer, BP_PLAYER_HOTBAR);
    buffer_varint(out, event->number);
    buffer_u8(out, (uint8_t)writer->version->ids[BEDROCK_WINDOW_INVENTORY]);
    buffer_u8(out, true);
    bedrock_end(writer);
}

bedrock_encoder *const bedrock_screen_encoders[EVENT_KIND_COUNT] = {
    [EVENT_SELECTED_SLOT] = encode_selected_slot,
    [EVENT_OPEN_WINDOW] = encode_open,
    [EVENT_CLOSE_WINDOW] = encode_close,
    [EVENT_WINDOW_CLOSED] = encode_close,
    [EVENT_PLACES] = encode_places,
    [EVENT_PLACE] = encode_place,
    [EVENT_STACK_ANSWER] = encode_answer,
};
