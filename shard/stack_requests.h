/* Answers to the stack requests of a client whose dialect has them. Each request gets exactly one. */
#pragma once

#include "player.h"

/* Whether the client may know the slot's stack by this id: the present one, one that the server has lately
 * replaced, or the negative id of an accepted request that changed the slot. */
bool stack_id_matches(const struct player *player, unsigned inventory_slot, int32_t claimed_id);
/* Accepts a request that changed one slot of the hotbar, which is then not sent again. */
void stack_request_accept_slot(struct turn *turn, int32_t request_id, unsigned inventory_slot);
/* Sends nothing but the refusal. */
void stack_request_reject(struct turn *turn, int32_t request_id);
/* The slot follows this tick's answers, whichever screen is open. */
void stack_resend_slot(struct player *player, unsigned inventory_slot);

/* Applies and answers each. With a container open, this is for the serial step. */
void stack_requests_run(struct turn *turn, const struct stack_requests *requests);
/* The client has left a screen, or confirms that it has. */
void stack_window_closed(struct turn *turn, uint32_t id);
