/* The input is client data. "Bytes" in it stands for SkinData of that length, which no input could hold. */
#include "../../net/bedrock/signalling/base64.h"
#include "../../net/bedrock/signalling/login.h"
#include "../../net/bedrock/signalling/spans.h"
#include "fuzz.h"

static void add_pixels(json_t *data)
{
    static const uint8_t pixels[1 << 17];
    size_t length = (size_t)json_integer_value(json_object_get(data, "Bytes"));
    if (!length || length > sizeof pixels) return;
    struct buffer text = { 0 };
    base64_encode(&text, pixels, length);
    json_object_set_new(data, "SkinData", json_string((const char *)text.bytes));
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    json_t *data = span_to_object((struct span){ (const char *)bytes, length });
    add_pixels(data);
    struct skin *skin;
    bool sound = skin_from_client_data(data, &skin);
    ASSERT(!skin || (sound && !json_is_true(json_object_get(data, "PersonaSkin"))));
    mem_free(skin);
    json_decref(data);
    return 0;
}
