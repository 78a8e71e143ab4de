#include "places.h"

enum { BACKPACK_SLOTS = SLOT_HOTBAR - SLOT_BACKPACK, UI_GRID = 28, UI_TABLE = 32, UI_CREATED = 50 };

/* Places that are in a row in both numberings. The first that has a place is how the server names it. */
static const struct run {
    enum bedrock_id window, container;
    uint8_t slot, place, count;
} runs[] = {
    { BEDROCK_WINDOW_INVENTORY, BEDROCK_CONTAINER_HOTBAR, 0, SLOT_HOTBAR, HOTBAR_SLOTS },
    { BEDROCK_WINDOW_INVENTORY, BEDROCK_CONTAINER_INVENTORY, HOTBAR_SLOTS, SLOT_BACKPACK, BACKPACK_SLOTS },
    { BEDROCK_WINDOW_ARMOR, BEDROCK_CONTAINER_ARMOR, 0, SLOT_HEAD, SLOT_BACKPACK - SLOT_HEAD },
    { BEDROCK_WINDOW_OFFHAND, BEDROCK_CONTAINER_OFFHAND, 0, SLOT_OFF_HAND, 1 },
    { BEDROCK_WINDOW_UI, BEDROCK_CONTAINER_CURSOR, 0, PLACE_CURSOR, 1 },
    { BEDROCK_WINDOW_UI, BEDROCK_CONTAINER_CRAFTING_INPUT, UI_GRID, SLOT_GRID, SLOT_HEAD - SLOT_GRID },
    { BEDROCK_WINDOW_UI, BEDROCK_CONTAINER_CRAFTING_INPUT, UI_TABLE, PLACE_TABLE,
      PLACE_CONTAINER - PLACE_TABLE },
    { BEDROCK_WINDOW_UI, BEDROCK_CONTAINER_CREATIVE_OUTPUT, UI_CREATED, PLACE_CREATED, 1 },
    { BEDROCK_WINDOW_FIRST, BEDROCK_CONTAINER_CONTAINER, 0, PLACE_CONTAINER, PLACE_COUNT - PLACE_CONTAINER },
    { BEDROCK_WINDOW_FIRST, BEDROCK_CONTAINER_BARREL, 0, PLACE_CONTAINER, CONTAINER_SLOTS },
};

static bool has_slot(const struct run *run, uint32_t slot)
{
    return slot - run->slot < run->count;
}

int bedrock_place_in_window(enum bedrock_id window, uint32_t slot)
{
    for (const struct run *run = runs; run < runs + ARRAY_LENGTH(runs); run++)
        if (run->window == window && has_slot(run, slot)) return (int)(run->place + slot - run->slot);
    return PLACE_NONE;
}

int bedrock_find_place(const struct bedrock_version *version, int32_t container, uint32_t slot)
{
    const int32_t *ids = version->ids;
    /* These three share their numbering. */
    if (container == ids[BEDROCK_CONTAINER_HOTBAR] || container == ids[BEDROCK_CONTAINER_INVENTORY] ||
        container == ids[BEDROCK_CONTAINER_HOTBAR_AND_INVENTORY])
        return bedrock_place_in_window(BEDROCK_WINDOW_INVENTORY, slot);
    /* Clients call the off hand slot 1, though they are sent it as slot 0. */
    if (container == ids[BEDROCK_CONTAINER_OFFHAND] && slot == 1) slot = 0;
    for (const struct run *run = runs; run < runs + ARRAY_LENGTH(runs); run++)
        if (ids[run->container] == container && has_slot(run, slot))
            return (int)(run->place + slot - run->slot);
    return PLACE_NONE;
}

struct bedrock_slot bedrock_locate_place(unsigned place)
{
    ASSERT(place < PLACE_COUNT);
    const struct run *run = runs;
    while (place - run->place >= run->count) run++;
    return (struct bedrock_slot){ run->window, run->container, (uint8_t)(run->slot + place - run->place) };
}
