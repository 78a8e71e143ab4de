#include "../support/arena.h"
#include "../support/enchanted.h"
#include "shardstone/health.h"
#include "shardstone/mining.h"

#include <criterion/criterion.h>

Test(dig_effects, haste_and_fatigue_scale_the_time)
{
    const struct {
        block_state state;
        unsigned efficiency, haste, conduit_power, fatigue;
        double ticks;
    } cases[] = {
        { STATE_STONE, 0, 0, 0, 0, 5.625 },     { STATE_STONE, 0, 1, 0, 0, 4.6875 },
        { STATE_STONE, 0, 0, 1, 0, 4.6875 },    { STATE_STONE, 0, 1, 5, 0, 2.8125 },
        { STATE_STONE, 5, 1, 0, 0, 1.103 },     { STATE_STONE, 5, 2, 0, 0, 1 },
        { STATE_STONE, 0, 0, 0, 1, 18.75 },     { STATE_STONE, 0, 0, 0, 2, 62.5 },
        { STATE_STONE, 0, 0, 0, 3, 2083.3 },    { STATE_STONE, 0, 0, 0, 4, 6944.4 },
        { STATE_STONE, 0, 0, 0, 256, 6944.4 },  { STATE_STONE, 0, 5, 0, 1, 9.375 },
        { STATE_OBSIDIAN, 5, 2, 0, 0, 31.513 }, { STATE_TORCH, 0, 0, 0, 4, 1 },
    };
    struct arena *arena = arena_create(STATE_AIR);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct avatar avatar = avatar_create(MODE_SURVIVAL);
        avatar.on_ground = true;
        avatar.inventory.slots[SLOT_HOTBAR] =
            enchanted(ITEM_DIAMOND_PICKAXE, ENCHANTMENT_EFFICIENCY, cases[i].efficiency);
        const unsigned effects[] = { EFFECT_HASTE, EFFECT_CONDUIT_POWER, EFFECT_MINING_FATIGUE };
        const unsigned levels[] = { cases[i].haste, cases[i].conduit_power, cases[i].fatigue };
        for (size_t j = 0; j < ARRAY_LENGTH(effects); j++)
            if (levels[j]) status_add(&avatar, effects[j], (struct status_effect){ 100, levels[j], true });
        cr_assert_float_eq(mining_rate(&avatar, &arena->source, cases[i].state) * cases[i].ticks, 1, 1e-4,
                           "case %zu", i);
    }
    mem_free(arena);
}
