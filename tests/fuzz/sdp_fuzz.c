/* What an accepted offer says must come through an answer unchanged, so it cannot have added a line. */
#include "../../net/bedrock/signalling/sdp.h"
#include "../../net/bedrock/signalling/spans.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct sdp offer, answer;
    if (sdp_parse(&offer, SDP_OFFER, (struct span){ (const char *)bytes, length })) return 0;
    json_t *fingerprints = span_to_object(span_of_text(offer.fingerprints));
    ASSERT(fingerprints && offer.message_bytes_max <= SDP_MESSAGE_BYTES_MAX);
    json_decref(fingerprints);

    struct buffer text = { 0 };
    offer.identity = span_of_text("none");
    sdp_write(&text, &offer, SDP_ANSWER);
    ASSERT(!sdp_parse(&answer, SDP_ANSWER, span_of_buffer(&text)));
    ASSERT(strcmp(answer.mid, offer.mid) == 0 && strcmp(answer.party.ufrag, offer.party.ufrag) == 0);
    ASSERT(memcmp(answer.party.fingerprint, offer.party.fingerprint, FINGERPRINT_BYTES) == 0);
    ASSERT(answer.candidate.port == offer.candidate.port);
    buffer_free(&text);
    return 0;
}
