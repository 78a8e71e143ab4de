#include "stack_codec.h"

enum { STACK_COUNT_MAX = 99, COMPONENTS_MAX = 256 };

static uint32_t count_enchantments(const struct item_details *details)
{
    uint32_t count = 0;
    for (unsigned id = 0; id < ENCHANTMENT_COUNT; id++) count += details->enchantments[id] != 0;
    return count;
}

static void write_enchantments(struct buffer *out, const struct item_details *details)
{
    buffer_varint(out, count_enchantments(details));
    for (unsigned id = 0; id < ENCHANTMENT_COUNT; id++) {
        if (!details->enchantments[id]) continue;
        buffer_varint(out, id);
        buffer_varint(out, details->enchantments[id]);
    }
}

void java_write_stack(struct buffer *out, const struct java_version *version, struct item_stack stack)
{
    buffer_varint(out, stack.count);
    if (stack.count == 0) return;
    const struct item_details *details = item_details(stack);
    bool damaged = stack.damage > 0, enchanted = count_enchantments(details) > 0;
    buffer_varint(out, stack.item);
    buffer_varint(out, damaged + enchanted + details->unbreakable);
    buffer_varint(out, 0); /* Removed components. */
    if (damaged) {
        buffer_varint(out, version->ids[JAVA_COMPONENT_DAMAGE]);
        buffer_varint(out, stack.damage);
    }
    if (enchanted) {
        buffer_varint(out, version->ids[JAVA_COMPONENT_ENCHANTMENTS]);
        write_enchantments(out, details);
    }
    if (details->unbreakable) buffer_varint(out, version->ids[JAVA_COMPONENT_UNBREAKABLE]);
}

static void read_enchantments(struct reader *in, struct item_details *details)
{
    for (uint32_t left = reader_count(in, ENCHANTMENT_COUNT); left > 0; left--) {
        uint32_t id = reader_count(in, ENCHANTMENT_COUNT - 1);
        details->enchantments[id] = (uint8_t)reader_count(in, UINT8_MAX);
    }
}

static void read_component(struct reader *in, const struct java_version *version, struct item_draft *draft)
{
    int32_t type = (int32_t)reader_count(in, INT16_MAX);
    struct span bytes = reader_span(in, reader_varint(in));
    struct reader value = reader_over(bytes.bytes, bytes.length);
    if (type == version->ids[JAVA_COMPONENT_DAMAGE]) {
        uint32_t damage = reader_count(&value, INT32_MAX);
        draft->damage = (uint16_t)MIN(damage, UINT16_MAX);
    } else if (type == version->ids[JAVA_COMPONENT_ENCHANTMENTS]) {
        read_enchantments(&value, &draft->details);
    } else if (type == version->ids[JAVA_COMPONENT_UNBREAKABLE]) {
        draft->details.unbreakable = true;
    } else {
        return;
    }
    if (!reader_finished(&value)) reader_fail(in);
}

void java_read_creative_stack(struct reader *in, const struct java_version *version, struct item_draft *draft)
{
    memset(draft, 0, sizeof *draft);
    draft->count = (uint16_t)reader_count(in, STACK_COUNT_MAX);
    if (draft->count == 0) return;
    draft->item = (item_id)reader_count(in, ITEM_COUNT - 1);
    uint32_t added = reader_count(in, COMPONENTS_MAX), removed = reader_count(in, COMPONENTS_MAX);
    while (added--) read_component(in, version, draft);
    while (removed--) reader_varint(in);
    if (draft->item == ITEM_AIR) memset(draft, 0, sizeof *draft);
}

void java_skip_hashed_stack(struct reader *in)
{
    if (!reader_u8(in)) return;
    reader_count(in, ITEM_COUNT - 1);
    reader_count(in, INT32_MAX);
    for (uint32_t added = reader_count(in, COMPONENTS_MAX); added > 0; added--) {
        reader_varint(in);
        reader_u32(in);
    }
    for (uint32_t removed = reader_count(in, COMPONENTS_MAX); removed > 0; removed--) reader_varint(in);
}
