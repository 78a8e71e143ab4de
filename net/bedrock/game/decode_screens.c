/* Stack requests, and opening and closing screens. */
#include "item_codec.h"
#include "places.h"

enum { INTERACT_OPEN_INVENTORY = 6 };
enum descriptor { DESCRIPTOR_NONE, DESCRIPTOR_NAME, DESCRIPTOR_EXPRESSION, DESCRIPTOR_TAG };

/* One packet's requests. */
struct decoding {
    const struct bedrock_version *version;
    struct reader *in;
    struct stack_request requests[STACK_REQUESTS_MAX], *request;
    struct stack_action actions[STACK_ACTIONS_MAX];
    uint32_t request_count, action_count;
    struct mine_request mine;
    uint32_t mine_count, wire_action_count;
};

static void skip_string(struct reader *in)
{
    reader_span(in, reader_varint(in));
}

static void add(struct decoding *decoding, struct stack_action action)
{
    decoding->request->unsupported |= decoding->action_count == STACK_ACTIONS_MAX;
    if (decoding->request->unsupported) return;
    decoding->actions[decoding->action_count++] = action;
    decoding->request->action_count++;
}

static struct stack_claim read_claim(struct decoding *decoding)
{
    struct reader *in = decoding->in;
    struct stack_claim claim = { .label.container = reader_u8(in) };
    if (reader_u8(in)) reader_u32(in); /* Which bundle. */
    claim.label.slot = reader_u8(in);
    claim.id = (int32_t)bedrock_read_le(in, sizeof claim.id);
    int place = bedrock_find_place(decoding->version, claim.label.container, claim.label.slot);
    decoding->request->unsupported |= place == PLACE_NONE;
    claim.place = (uint8_t)MAX(place, 0);
    return claim;
}

static void read_transfer(struct decoding *decoding, enum stack_action_kind kind)
{
    struct stack_action action = { .kind = kind };
    if (kind != STACK_SWAP) action.count = reader_u8(decoding->in);
    action.from = read_claim(decoding);
    if (kind == STACK_MOVE || kind == STACK_SWAP) action.to = read_claim(decoding);
    if (kind == STACK_DROP) reader_u8(decoding->in); /* Whether to scatter it. */
    add(decoding, action);
}

static void skip_descriptor(struct reader *in)
{
    enum descriptor type = reader_count(in, DESCRIPTOR_TAG);
    reader_u8(in);
    if (type != DESCRIPTOR_NONE) skip_string(in);
    if (type == DESCRIPTOR_NAME) reader_varint(in);
    if (type == DESCRIPTOR_EXPRESSION) reader_u16(in);
    reader_u16(in); /* How many. */
}

/* The ingredients that the client lists are passed over: what it consumes is what counts. */
static void read_craft(struct decoding *decoding, enum stack_action_kind kind)
{
    const struct bedrock_version *version = decoding->version;
    struct reader *in = decoding->in;
    uint32_t id = reader_varint(in);
    struct stack_action action = { .kind = kind, .count = reader_u8(in) };
    if (kind == STACK_CONJURE && id < version->creative_item_count) action.item = version->creative_items[id];
    if (kind != STACK_CONJURE && id < version->recipe_count) action.item = version->recipe_results[id];
    for (uint32_t left = kind == STACK_CRAFT_AUTO ? reader_varint(in) : 0; left && !in->failed; left--)
        skip_descriptor(in);
    decoding->request->unsupported |= action.item == ITEM_AIR;
    add(decoding, action);
}

static void skip_results(struct decoding *decoding)
{
    struct reader *in = decoding->in;
    for (uint32_t left = reader_varint(in); left && !in->failed; left--) {
        skip_descriptor(in);
        reader_varint(in); /* Block. */
        skip_string(in);
    }
    reader_u8(in);
}

/* Our recipes have one result, which is there without asking. */
static void read_create(struct decoding *decoding)
{
    decoding->request->unsupported |= reader_u8(decoding->in) != 0;
}

/* Apart from a frame it belongs to no break. */
static void read_mine(struct decoding *decoding)
{
    struct mine_request *mine = &decoding->mine;
    mine->id = decoding->request->id;
    mine->hotbar_slot = bedrock_read_zigzag(decoding->in);
    mine->predicted_damage = bedrock_read_zigzag(decoding->in);
    mine->stack_id = (int32_t)bedrock_read_le(decoding->in, sizeof mine->stack_id);
    decoding->mine_count++;
    decoding->request->unsupported = true;
}

/* In `fields`, v is a varint, s a string, and a digit that many bytes. */
static void refuse(struct decoding *decoding, const char *fields)
{
    for (; *fields; fields++) {
        size_t number =
            *fields == 'v' || *fields == 's' ? reader_varint(decoding->in) : (size_t)(*fields - '0');
        if (*fields != 'v') reader_span(decoding->in, number);
    }
    decoding->request->unsupported = true;
}

static enum bedrock_id read_action_name(struct decoding *decoding)
{
    uint32_t type = reader_count(decoding->in, INT32_MAX);
    reader_u8(decoding->in); /* The same in an older numbering. */
    for (enum bedrock_id name = BEDROCK_REQUEST_TAKE; name <= BEDROCK_REQUEST_RESULTS_DEPRECATED; name++)
        if (decoding->version->ids[name] == (int32_t)type) return name;
    return BEDROCK_ID_COUNT;
}

static void read_action(struct decoding *decoding)
{
    decoding->wire_action_count++;
    switch (read_action_name(decoding)) {
    case BEDROCK_REQUEST_TAKE:
    case BEDROCK_REQUEST_PLACE: read_transfer(decoding, STACK_MOVE); break;
    case BEDROCK_REQUEST_SWAP: read_transfer(decoding, STACK_SWAP); break;
    case BEDROCK_REQUEST_DROP: read_transfer(decoding, STACK_DROP); break;
    case BEDROCK_REQUEST_DESTROY: read_transfer(decoding, STACK_DESTROY); break;
    case BEDROCK_REQUEST_CONSUME: read_transfer(decoding, STACK_CONSUME); break;
    case BEDROCK_REQUEST_CRAFT_RECIPE: read_craft(decoding, STACK_CRAFT); break;
    case BEDROCK_REQUEST_CRAFT_RECIPE_AUTO: read_craft(decoding, STACK_CRAFT_AUTO); break;
    case BEDROCK_REQUEST_CRAFT_CREATIVE: read_craft(decoding, STACK_CONJURE); break;
    case BEDROCK_REQUEST_CREATE: read_create(decoding); break;
    case BEDROCK_REQUEST_RESULTS_DEPRECATED: skip_results(decoding); break;
    case BEDROCK_REQUEST_MINE_BLOCK: read_mine(decoding); break;
    case BEDROCK_REQUEST_LAB_TABLE_COMBINE:
    case BEDROCK_REQUEST_NON_IMPLEMENTED: refuse(decoding, ""); break;
    case BEDROCK_REQUEST_BEACON_PAYMENT: refuse(decoding, "vv"); break;
    case BEDROCK_REQUEST_OPTIONAL: refuse(decoding, "v4"); break;
    case BEDROCK_REQUEST_CRAFT_GRINDSTONE_REQUEST: refuse(decoding, "41v"); break;
    case BEDROCK_REQUEST_CRAFT_LOOM_REQUEST:
    case BEDROCK_REQUEST_CRAFT_RESERVED: refuse(decoding, "s1"); break;
    default: reader_fail(decoding->in);
    }
}

static void read_request(struct decoding *decoding)
{
    struct reader *in = decoding->in;
    decoding->request = &decoding->requests[decoding->request_count++];
    *decoding->request = (struct stack_request){ .id = bedrock_read_zigzag(in) };
    for (uint32_t left = reader_varint(in); left && !in->failed; left--) read_action(decoding);
    for (uint32_t left = reader_varint(in); left && !in->failed; left--) skip_string(in); /* For an anvil. */
    reader_u32(in);
}

/* The arrays are large, and are not cleared. */
static void read_requests(struct decoding *decoding, const struct bedrock_version *version, struct reader *in,
                          uint32_t count)
{
    decoding->version = version;
    decoding->in = in;
    decoding->request_count = decoding->action_count = decoding->mine_count = decoding->wire_action_count = 0;
    while (decoding->request_count < count && !in->failed) read_request(decoding);
}

static struct input pack(const struct decoding *decoding)
{
    size_t action_bytes = decoding->action_count * sizeof(struct stack_action);
    struct stack_requests *requests =
        mem_alloc(sizeof *requests + decoding->request_count * sizeof(struct stack_request) + action_bytes);
    requests->count = decoding->request_count;
    const struct stack_action *actions =
        memcpy(requests->items + requests->count, decoding->actions, action_bytes);
    for (uint32_t i = 0; i < requests->count; i++) {
        requests->items[i] = decoding->requests[i];
        requests->items[i].actions = actions;
        actions += requests->items[i].action_count;
    }
    return (struct input){ .kind = INPUT_STACK_REQUESTS, .payload = requests };
}

bool bedrock_read_stack_requests(const struct bedrock_version *version, struct reader *in,
                                 struct input *input)
{
    struct decoding decoding;
    read_requests(&decoding, version, in, reader_count(in, STACK_REQUESTS_MAX));
    if (in->failed || !decoding.request_count) return false;
    *input = pack(&decoding);
    return true;
}

bool bedrock_read_frame_request(const struct bedrock_version *version, struct reader *in,
                                struct mine_request *mine, struct input *input)
{
    struct decoding decoding;
    read_requests(&decoding, version, in, 1);
    bool mines = decoding.mine_count == 1 && decoding.wire_action_count == 1;
    if (mines)
        *mine = decoding.mine;
    else
        *input = pack(&decoding);
    return mines;
}

bool bedrock_read_interact(const struct bedrock_version *version, struct reader *in, struct input *input)
{
    (void)version;
    uint8_t action = reader_u8(in);
    reader_varlong(in); /* An entity. */
    if (reader_u8(in)) reader_span(in, 3 * sizeof(float));
    *input = (struct input){ .kind = INPUT_OPEN_INVENTORY };
    return action == INTERACT_OPEN_INVENTORY;
}

bool bedrock_read_container_close(const struct bedrock_version *version, struct reader *in,
                                  struct input *input)
{
    uint8_t window = reader_u8(in);
    reader_u16(in); /* Its type, and who began the closing. */
    *input = (struct input){ .kind = INPUT_CLOSE_WINDOW,
                             .number = window == (uint8_t)version->ids[BEDROCK_WINDOW_NONE] ? WINDOW_ID_ANY
                                                                                            : window };
    return true;
}
