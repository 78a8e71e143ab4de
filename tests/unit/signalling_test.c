#include "../../net/bedrock/signalling/base64.h"
#include "../../net/bedrock/signalling/http.h"
#include "../../net/bedrock/signalling/identity.h"
#include "../../net/bedrock/signalling/jwt.h"

#include <criterion/criterion.h>

#define POST "POST /v1/join/7?x=1 HTTP/1.1\r\nhOsT:  [::1]:9 \r\n"
#define CHUNKED POST "Transfer-Encoding: chunked\r\n\r\n"
#define DIGEST                                                                                               \
    "00:01:02:03:04:05:06:07:08:09:0A:0B:0C:0D:0E:0F:10:11:12:13:14:15:16:17:18:19:1A:1B:1C:1D:1E:1f"
#define OFFER                                                                                                \
    "v=0\r\na=fingerprint:sha-256 " DIGEST "\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\n"          \
    "a=ice-ufrag:ab+/\r\na=ice-pwd:0123456789012345678901\r\n"

static struct buffer text;
static struct http_request request;

static void clean_up(void)
{
    buffer_free(&text);
    buffer_free(&request.body);
}

TestSuite(signalling, .fini = clean_up);

/* As the transport does: what was not used comes again, with `step` more bytes. */
static void feed(const char *bytes, size_t step)
{
    buffer_free(&request.body);
    request = (struct http_request){ 0 };
    for (size_t used = 0, arrived = 0, length = strlen(bytes); arrived < length;) {
        arrived = MIN(arrived + step, length);
        used += http_read(&request, (struct span){ bytes + used, arrived - used });
    }
}

Test(signalling, a_request_reads_alike_however_it_is_split)
{
    static const char *const forms[] = { POST "Content-Length: 12\r\n\r\nhello\r\nworldmore",
                                         CHUNKED "2;a=b\r\nhe\r\nA\r\nllo\r\nworld\r\n0\r\nA: b\r\n\r\n" };
    for (size_t i = 0; i < ARRAY_LENGTH(forms); i++) {
        for (size_t step = 1; step <= strlen(forms[i]); step++) {
            feed(forms[i], step);
            cr_assert(request.step == HTTP_COMPLETE && request.method == HTTP_POST);
            cr_assert_str_eq(request.path, "/v1/join/7");
            cr_assert_str_eq(request.host, "[::1]:9");
            cr_assert(span_equals(span_of_buffer(&request.body), "hello\r\nworld"));
        }
    }
}

Test(signalling, a_bad_request_fails_before_its_body)
{
    static const struct {
        const char *bytes;
        enum http_status status;
    } cases[] = {
        { "\x10", HTTP_BAD_REQUEST },
        { "GET /\r\n", HTTP_BAD_REQUEST },
        { POST "no colon\r\n", HTTP_BAD_REQUEST },
        { POST "Content-Length : 1\r\n", HTTP_BAD_REQUEST },
        { POST "Content-Length: -1\r\n", HTTP_BAD_REQUEST },
        { POST "Content-Length: 1\r\nContent-Length: 2\r\n", HTTP_BAD_REQUEST },
        { POST "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", HTTP_BAD_REQUEST },
        { POST "Transfer-Encoding: gzip\r\n", HTTP_BAD_REQUEST },
        { CHUNKED "1\r\nab\r\n", HTTP_BAD_REQUEST },
        { CHUNKED "g\r\n", HTTP_BAD_REQUEST },
        { POST "Content-Length: 65537\r\n\r\n", HTTP_TOO_LARGE },
        { POST "Content-Length: 18446744073709551617\r\n\r\n", HTTP_TOO_LARGE },
        { CHUNKED "1\r\na\r\n10000\r\n", HTTP_TOO_LARGE },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        feed(cases[i].bytes, 3);
        cr_assert(request.step == HTTP_FAILED && request.status == cases[i].status, "%s", cases[i].bytes);
    }
    buffer_printf(&text, POST "A: %*s", HTTP_FRAMING_BYTES_MAX, "");
    feed((const char *)text.bytes, 1000);
    cr_assert(request.step == HTTP_FAILED && request.status == HTTP_TOO_LARGE);
}

Test(signalling, endpoints_are_numeric)
{
    static const struct {
        const char *text, *host;
        uint16_t port;
    } good[] = { { "192.0.2.1", "192.0.2.1", 0 },
                 { "192.0.2.1:65535", "192.0.2.1", 65535 },
                 { "0::1", "::1", 0 },
                 { "[::1]", "::1", 0 },
                 { "[::ffff:192.0.2.1]:5", "192.0.2.1", 5 } };
    static const char *const bad[] = {
        "",           "localhost",       "0.0.0.0",      "::", "[::1", "[::1]5", "[192.0.2.1]",
        "192.0.2.1:", "192.0.2.1:65536", "192.0.2.1:1 x"
    };
    struct net_endpoint endpoint;
    for (size_t i = 0; i < ARRAY_LENGTH(good); i++) {
        cr_assert(net_endpoint_parse(good[i].text, &endpoint), "%s", good[i].text);
        cr_assert_str_eq(endpoint.host, good[i].host);
        cr_assert_eq(endpoint.port, good[i].port);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(bad); i++)
        cr_assert_not(net_endpoint_parse(bad[i], &endpoint), "%s", bad[i]);
}

Test(signalling, base64_takes_both_alphabets_and_nothing_else)
{
    base64_encode(&text, "\xfb\xff", 2);
    base64_encode_url(&text, "\xfb\xff", 2);
    cr_assert_str_eq((const char *)text.bytes, "+/8=-_8");
    text.length = 0;
    cr_assert(base64_decode(&text, span_of_text("+/8=")) && base64_decode(&text, span_of_text("-_8")));
    static const char *const bad[] = { "A", "AA=A", " AAA", "AAA\n", "A===" };
    for (size_t i = 0; i < ARRAY_LENGTH(bad); i++)
        cr_assert_not(base64_decode(&text, span_of_text(bad[i])), "%s", bad[i]);
    cr_assert(span_equals(span_of_buffer(&text), "\xfb\xff\xfb\xff"));
}

Test(signalling, an_offer_gives_its_party_and_message_size)
{
    struct sdp sdp;
    cr_assert_null(sdp_parse(&sdp, SDP_OFFER, span_of_text(OFFER "a=fingerprint:sha-1 AB:CD\r\n")));
    cr_assert_str_eq(sdp.party.ufrag, "ab+/");
    cr_assert_eq(sdp.party.fingerprint[31], 0x1f);
    cr_assert_eq(sdp.message_bytes_max, 65536);
    cr_assert_str_eq(sdp.fingerprints, "{\"fingerprint\":[{\"algorithm\":\"sha-256\",\"digest\":\"" DIGEST
                                       "\"},{\"algorithm\":\"sha-1\",\"digest\":\"AB:CD\"}]}");
    cr_assert_null(sdp_parse(&sdp, SDP_OFFER, span_of_text(OFFER "a=max-message-size:0")));
    cr_assert_eq(sdp.message_bytes_max, 262144);
    cr_assert_null(sdp_parse(&sdp, SDP_OFFER, span_of_text(OFFER "a=max-message-size:1073741823")));
    cr_assert_eq(sdp.message_bytes_max, 262144);
}

Test(signalling, a_bad_offer_says_what_is_wrong)
{
    static const char *const cases[][2] = {
        { "", "not a session" },
        { "v=0\r\n", "no section" },
        { OFFER "m=audio 9 RTP/AVP 0", "one section" },
        { OFFER "a=mid:0\ra=evil", "mid" },
        { OFFER "a=ice-ufrag:a:bcd", "ice-ufrag" },
        { OFFER "a=ice-pwd:short", "ice-pwd" },
        { OFFER "a=fingerprint:sha-256 AB", "fingerprint" },
        { OFFER "a=fingerprint:x\" AB", "fingerprint" },
        { OFFER "a=setup:active", "setup" },
        { OFFER "a=sctp-port:5001", "sctp-port" },
        { OFFER "a=max-message-size:1", "max-message-size" },
        { OFFER "a=identity:a\na=identity:b", "identity" },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct sdp sdp;
        const char *problem = sdp_parse(&sdp, SDP_OFFER, span_of_text(cases[i][0]));
        cr_assert(problem && strstr(problem, cases[i][1]), "%s", cases[i][0]);
    }
}

Test(signalling, an_identity_binds_its_key_to_the_fingerprint)
{
    EVP_PKEY *key = key_generate();
    uint8_t expected[KEY_DIGEST_BYTES], digest[KEY_DIGEST_BYTES];
    key_digest_of(key, expected);
    for (enum sdp_kind kind = SDP_OFFER; kind <= SDP_ANSWER; kind++) {
        struct sdp read, written = { .party = { "abcd", "0123456789012345678901", { 0xab } },
                                     .mid = "0",
                                     .message_bytes_max = 1000,
                                     .candidate = { "::1", 7 } };
        struct buffer identity = { 0 };
        identity_write(&identity, key, written.party.fingerprint, kind);
        written.identity = span_of_buffer(&identity);
        for (int swapped = 0; swapped <= 1; swapped++) {
            written.party.fingerprint[9] = (uint8_t)swapped;
            text.length = 0;
            sdp_write(&text, &written, kind);
            cr_assert_null(sdp_parse(&read, kind, span_of_buffer(&text)));
            cr_assert_arr_eq(&read.party, &written.party, sizeof read.party);
            cr_assert(strcmp(read.candidate.host, "::1") == 0 && read.candidate.port == 7);
            cr_assert_eq(identity_verify(&read, digest), !swapped);
            cr_assert_arr_eq(digest, expected, sizeof digest);
        }
        buffer_free(&identity);
    }
    EVP_PKEY_free(key);
}

Test(signalling, a_key_must_be_a_point_of_p384)
{
    EVP_PKEY *key = key_generate(), *other_curve = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    json_t *off_curve = key_to_jwk(key), *string = key_to_string(other_curve);
    json_object_set(off_curve, "y", json_object_get(off_curve, "x"));
    cr_assert_null(key_from_claim(off_curve));
    cr_assert_null(key_from_claim(string));
    cr_assert_null(key_from_claim(NULL));
    json_decref(off_curve);
    json_decref(string);
    EVP_PKEY_free(key);
    EVP_PKEY_free(other_curve);
}
