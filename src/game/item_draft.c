/* Checking and bounding the names, lore and data that commands and clients put on items. */
#include "shardstone/item.h"

static const struct text_size text_limits[] = {
    [ITEM_NAME] = { 1, ITEM_NAME_RUNS_MAX, ITEM_NAME_UNITS_MAX },
    [ITEM_LORE] = { ITEM_LORE_LINES_MAX, ITEM_LORE_RUNS_MAX, ITEM_LORE_UNITS_MAX },
};

static const size_t offsets[ITEM_EXTRA_COUNT + 1] = { 0, ITEM_NAME_BYTES_MAX,
                                                      ITEM_NAME_BYTES_MAX + ITEM_LORE_BYTES_MAX,
                                                      ITEM_EXTRAS_BYTES_MAX };

static enum extra_verdict encode_text(struct buffer *out, const struct nbt_tree *lines, uint32_t count,
                                      struct text_size most)
{
    if (count == 0) return EXTRA_SET;
    for (uint32_t i = 0; i < count; i++)
        if (!styled_text_add_line(out, &lines[i])) return EXTRA_MALFORMED;
    struct text_size size = styled_text_measure((struct span){ (const char *)out->bytes, out->length });
    return size.lines <= most.lines && size.runs <= most.runs && size.units <= most.units ? EXTRA_SET
                                                                                          : EXTRA_TOO_LARGE;
}

static enum extra_verdict encode_data(struct buffer *out, const struct nbt_tree *value)
{
    if (value->type != NBT_COMPOUND) return EXTRA_MALFORMED;
    nbt_tree_write(out, value);
    /* Lists that mix types have grown deeper. */
    struct reader written = reader_over(out->bytes, out->length);
    nbt_skip(&written, reader_u8(&written));
    return !written.failed && out->length <= ITEM_DATA_BYTES_MAX ? EXTRA_SET : EXTRA_TOO_LARGE;
}

static enum extra_verdict encode(struct buffer *out, enum item_extra extra, const struct nbt_tree *value)
{
    if (extra == ITEM_DATA) return encode_data(out, value);
    if (extra == ITEM_NAME) return encode_text(out, value, 1, text_limits[extra]);
    if (value->type != NBT_LIST) return EXTRA_MALFORMED;
    return encode_text(out, value->children.items, value->children.count, text_limits[extra]);
}

enum extra_verdict item_draft_set(struct item_draft *draft, enum item_extra extra,
                                  const struct nbt_tree *value)
{
    struct buffer bytes = { 0 };
    enum extra_verdict verdict = encode(&bytes, extra, value);
    if (verdict == EXTRA_SET) {
        ASSERT(bytes.length <= offsets[extra + 1] - offsets[extra]);
        if (bytes.length) memcpy(draft->extras + offsets[extra], bytes.bytes, bytes.length);
        draft->details.lengths[extra] = (uint16_t)bytes.length;
    }
    buffer_free(&bytes);
    return verdict;
}

struct span item_draft_extra(const struct item_draft *draft, enum item_extra extra)
{
    return (struct span){ draft->extras + offsets[extra], draft->details.lengths[extra] };
}
