/* Inventories, containers and the sign editor. */
#include "encoders.h"
#include "stack_codec.h"

#include "shardstone/nbt.h"

void java_encode_window(struct java_writer *writer, const struct event *event)
{
    struct buffer *out = java_begin(writer, CB_PLAY_WINDOW_ITEMS);
    buffer_varint(out, event->window.id);
    buffer_varint(out, event->window.revision);
    buffer_varint(out, event->window.count);
    for (uint32_t i = 0; i < event->window.count; i++)
        java_write_stack(out, writer->version, event->window.slots[i]);
    java_write_stack(out, writer->version, event->window.cursor);
    java_end(writer);
}

void java_encode_slot(struct java_writer *writer, const struct event *event)
{
    struct buffer *out = java_begin(writer, CB_PLAY_SET_SLOT);
    buffer_varint(out, event->slot.window);
    buffer_varint(out, event->slot.revision);
    buffer_u16(out, (uint16_t)event->slot.index);
    java_write_stack(out, writer->version, event->slot.stack);
    java_end(writer);
}

void java_encode_open_window(struct java_writer *writer, const struct event *event)
{
    static const struct {
        enum java_id menu;
        const char *title;
    } menus[] = {
        [WINDOW_CRAFTING] = { JAVA_MENU_CRAFTING, "container.crafting" },
        [WINDOW_CHEST] = { JAVA_MENU_GENERIC_9X3, "container.chest" },
        [WINDOW_DOUBLE_CHEST] = { JAVA_MENU_GENERIC_9X6, "container.chestDouble" },
        [WINDOW_BARREL] = { JAVA_MENU_GENERIC_9X3, "container.barrel" },
    };
    ASSERT(event->open.kind != WINDOW_INVENTORY);
    struct buffer *out = java_begin(writer, CB_PLAY_OPEN_WINDOW);
    buffer_varint(out, event->open.id);
    buffer_varint(out, java_id(writer, menus[event->open.kind].menu));
    buffer_u8(out, NBT_COMPOUND);
    nbt_write_field(out, NBT_STRING, "translate");
    nbt_write_string(out, menus[event->open.kind].title);
    buffer_u8(out, NBT_END);
    java_end(writer);
}

void java_encode_close_window(struct java_writer *writer, const struct event *event)
{
    buffer_varint(java_begin(writer, CB_PLAY_CLOSE_WINDOW), event->open.id);
    java_end(writer);
}

void java_encode_edit_sign(struct java_writer *writer, const struct event *event)
{
    struct buffer *out = java_begin(writer, CB_PLAY_OPEN_SIGN_ENTITY);
    java_write_position(out, event->sign.pos);
    buffer_u8(out, event->sign.front);
    java_end(writer);
}
