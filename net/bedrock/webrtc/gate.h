/* The UDP side of NetherNet. Signalling tells the gate whom to expect; once ICE, DTLS and the data channel
 * are up, the peer becomes an ordinary connection of the game's protocol.
 *
 * That protocol reads and writes a plain stream of packets, each a VarInt length and its bytes. The gate
 * inflates the client's batches into that stream, and packs what is written into batches, each way without a
 * compression byte for the first. In what is written, a length of 0 announces a ready batch: a 32-bit
 * little-endian length, then the batch with its compression byte. That is how compressed bytes are shared. */
#pragma once

#include "../../protocol.h"
#include "dtls.h"

enum { ICE_TEXT_BYTES = 257, KEY_DIGEST_BYTES = 32 };

struct ice_party {
    char ufrag[ICE_TEXT_BYTES], password[ICE_TEXT_BYTES];
    uint8_t fingerprint[FINGERPRINT_BYTES]; /* SHA-256 of its DTLS certificate. */
};

struct invitation {
    struct ice_party client;
    size_t message_bytes_max;
    /* Of the public key that signed the client's fingerprint, and so speaks for the DTLS peer. */
    uint8_t key_digest[KEY_DIGEST_BYTES];
};

struct endpoint;
struct gate;
struct net;

/* Binds the UDP port, and gives each of the net's loops its service. NULL after logging why it failed. */
struct gate *gate_create(struct net *net, const struct endpoint *endpoint, const struct protocol *game);
/* After the loops have ended. */
void gate_free(struct gate *gate);

/* Any thread. Fills in the server's side of the answer. False if its random ufrag is taken. */
MUST_USE bool gate_expect(struct gate *gate, const struct invitation *invitation, struct ice_party *server);
/* For a connection that the gate opened. */
const struct invitation *gate_invitation(const struct connection *connection);
