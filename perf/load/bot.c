#include "observer.h"
#include "shardstone/text.h"
#include "swarm.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    READ_BYTES = 256 << 10,
    UNSENT_BYTES_MAX = 64 << 10,
    SILENCE_SECONDS = 30, /* The retail client's limit. */
};

struct buffer *bot_begin_packet(struct bot *bot, int name)
{
    struct buffer *packet = &bot->swarm->packet;
    packet->length = 0;
    buffer_varint(packet, (uint32_t)bot->swarm->version->serverbound[name]);
    return packet;
}

void bot_end_packet(struct bot *bot)
{
    frames_put(bot->swarm->frames, &bot->unsent, bot->threshold, &bot->swarm->packet);
}

void bot_send_empty(struct bot *bot, int name)
{
    bot_begin_packet(bot, name);
    bot_end_packet(bot);
}

static bool is_connected(const struct bot *bot)
{
    return bot->phase == BOT_JOINING || bot->phase == BOT_PLAYING;
}

void bot_lose(struct bot *bot, const char *format, ...)
{
    if (!is_connected(bot)) return;
    char reason[SWARM_REASON_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    struct buffer printable = { 0 };
    buffer_printf(&printable, "%s: ", bot->phase == BOT_PLAYING ? "dropped" : "failed");
    text_append_escaped(&printable, reason, strlen(reason));
    buffer_u8(&printable, '\0');
    swarm_note_loss(bot->swarm, (const char *)printable.bytes);
    buffer_free(&printable);

    bot->swarm->dropped += bot->phase == BOT_PLAYING;
    bot->swarm->failed += bot->phase == BOT_JOINING;
    if (bot->socket >= 0) close(bot->socket);
    bot->phase = BOT_GONE;
}

void bot_free(struct bot *bot)
{
    if (is_connected(bot)) close(bot->socket);
    if (bot->observer) observer_destroy(bot->observer);
    buffer_free(&bot->unparsed);
    buffer_free(&bot->unsent);
}

/* What the socket does not take waits for the next tick. A failure is left for bot_receive() to report,
 * since the server's own reason may still be waiting there. */
static void flush(struct bot *bot)
{
    if (!is_connected(bot) || bot->unsent.length == 0) return;
    ssize_t sent = send(bot->socket, bot->unsent.bytes, bot->unsent.length, MSG_NOSIGNAL);
    if (sent > 0) {
        bot->swarm->tally.bytes_sent += (uint64_t)sent;
        buffer_consume(&bot->unsent, (size_t)sent);
    } else if (errno != EAGAIN && !bot->write_error) {
        bot->write_error = errno;
    }
    if (bot->unsent.length > UNSENT_BYTES_MAX) bot_lose(bot, "the server stopped reading");
}

void bot_connect(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    const struct sockaddr *address = (const struct sockaddr *)&swarm->settings.address;
    bot->phase = BOT_JOINING;
    bot->threshold = FRAMES_UNCOMPRESSED;
    bot->connected_ns = bot->heard_ns = clock_now_ns();
    bot->socket = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bot->socket < 0 ||
        (connect(bot->socket, address, swarm->settings.address_length) != 0 && errno != EINPROGRESS) ||
        !pacer_watch(&swarm->pacer, bot->socket, bot->index)) {
        bot_lose(bot, "%s", strerror(errno));
        return;
    }
    replies_start_login(bot);
    flush(bot);
}

static void finish_loading(struct bot *bot)
{
    bot_send_empty(bot, SB_PLAY_PLAYER_LOADED);
    bot->phase = BOT_PLAYING;
    bot->swarm->joined++;
    bot->swarm->last_join_ns = bot->swarm->now_ns;
}

static void play(struct bot *bot)
{
    bot->swarm->settings.scenario->act(bot);
    if (bot->phase != BOT_PLAYING) return;
    bot_send_move(bot, true);
    bot_send_empty(bot, SB_PLAY_TICK_END);
    bot->ticks++;
}

void bot_tick(struct bot *bot)
{
    if (!is_connected(bot)) return;
    struct swarm *swarm = bot->swarm;
    int64_t now_ns = swarm->now_ns = clock_now_ns();
    if (bot->phase == BOT_JOINING && bot->placed && bot_has_chunk_at(bot, bot->position)) finish_loading(bot);
    if (bot->phase == BOT_PLAYING) play(bot);
    flush(bot);

    if (bot->phase == BOT_PLAYING && bot->observer) observer_tick(bot);
    if (bot->phase == BOT_PLAYING && now_ns - bot->heard_ns > SILENCE_SECONDS * NS_PER_SECOND)
        bot_lose(bot, "the server was silent for %d s", SILENCE_SECONDS);
    if (bot->phase == BOT_JOINING &&
        now_ns - bot->connected_ns > swarm->settings.join_timeout_seconds * NS_PER_SECOND)
        bot_lose(bot, "timed out waiting for %s", replies_awaited(bot));
}

/* Returns the number of bytes in whole frames. */
static size_t parse(struct bot *bot, const uint8_t *bytes, size_t length)
{
    struct reader stream = reader_over(bytes, length);
    while (bot->phase != BOT_GONE) {
        struct frame frame;
        enum frame_status status = frames_take(bot->swarm->frames, &stream, bot->threshold, &frame);
        if (status == FRAME_INCOMPLETE) break;
        if (status == FRAME_TAKEN)
            replies_handle(bot, &frame);
        else
            bot_lose(bot, "the server sent a malformed frame");
    }
    return length - reader_left(&stream);
}

static void take_bytes(struct bot *bot, const uint8_t *bytes, size_t length)
{
    if (bot->unparsed.length == 0) {
        size_t used = parse(bot, bytes, length);
        buffer_append(&bot->unparsed, bytes + used, length - used);
        return;
    }
    buffer_append(&bot->unparsed, bytes, length);
    buffer_consume(&bot->unparsed, parse(bot, bot->unparsed.bytes, bot->unparsed.length));
}

void bot_receive(struct bot *bot)
{
    if (!is_connected(bot)) return;
    struct swarm *swarm = bot->swarm;
    uint8_t *bytes = buffer_reserve(&swarm->received, READ_BYTES);
    ssize_t length = recv(bot->socket, bytes, READ_BYTES, 0);
    if (length < 0 && errno == EAGAIN) return;
    if (length <= 0) {
        int error = bot->write_error ? bot->write_error : length < 0 ? errno : 0;
        bool hung_up = error == 0 || error == EPIPE || error == ECONNRESET;
        bot_lose(bot, "%s", hung_up ? "the server closed the connection" : strerror(error));
        return;
    }
    bot->heard_ns = swarm->now_ns = clock_now_ns();
    swarm->tally.bytes_received += (uint64_t)length;
    take_bytes(bot, bytes, (size_t)length);
    if (bot->phase == BOT_JOINING) flush(bot); /* In play, replies leave with the next tick's write. */
}
