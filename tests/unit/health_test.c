#include "../support/enchanted.h"
#include "shardstone/health.h"

#include <criterion/criterion.h>

static bool give(struct avatar *avatar, unsigned effect, uint16_t level, int32_t ticks)
{
    return status_add(avatar, effect, (struct status_effect){ ticks, level, true });
}

static struct vitals_news live(struct avatar *avatar, int ticks)
{
    struct vitals_news all = { 0 };
    for (int tick = 0; tick < ticks; tick++) {
        struct vitals_news news = vitals_tick(avatar);
        all.ended |= news.ended;
        all.hurt |= news.hurt;
    }
    return all;
}

Test(health, only_the_void_and_kill_reach_those_who_may_fly)
{
    for (enum game_mode mode = 0; mode < MODE_COUNT; mode++) {
        struct avatar avatar = avatar_create(mode);
        cr_assert_eq(health_damage(&avatar, DAMAGE_FALL, 1), !mode_may_fly(mode));
        give(&avatar, EFFECT_RESISTANCE, 5, STATUS_ENDLESS);
        cr_assert(health_kill(&avatar));
        cr_assert(avatar.dead && avatar.health == 0 && avatar.last_cause == DAMAGE_KILL);
        cr_assert_not(health_kill(&avatar));

        health_respawn(&avatar);
        avatar.position.y = -128;
        cr_assert_not(live(&avatar, 100).hurt);
        avatar.position.y = -128.1;
        cr_assert(live(&avatar, 40).hurt);
        cr_assert_eq(avatar.health, 4);
        live(&avatar, 1);
        cr_assert(avatar.dead && avatar.last_cause == DAMAGE_VOID);
    }
}

Test(health, in_the_cooldown_only_the_excess_hurts)
{
    struct avatar avatar = avatar_create(MODE_SURVIVAL);
    cr_assert(health_damage(&avatar, DAMAGE_FALL, 3));
    live(&avatar, 9);
    cr_assert_not(health_damage(&avatar, DAMAGE_FALL, 3));
    cr_assert(health_damage(&avatar, DAMAGE_FALL, 5));
    cr_assert_eq(avatar.health, 15);
    live(&avatar, 1);
    cr_assert(health_damage(&avatar, DAMAGE_FALL, 1));
    cr_assert_eq(avatar.health, 14);
}

Test(health, protection_feather_falling_and_resistance)
{
    const struct {
        enum damage_cause cause;
        unsigned protection, feather_falling, resistance;
        float taken;
    } cases[] = {
        { DAMAGE_FALL, 4, 0, 0, 8.4F },  { DAMAGE_FALL, 0, 4, 0, 5.2F },  { DAMAGE_FALL, 10, 4, 0, 2 },
        { DAMAGE_FALL, 0, 4, 2, 3.12F }, { DAMAGE_MAGIC, 4, 4, 0, 8.4F }, { DAMAGE_WITHER, 0, 0, 200, 0 },
        { DAMAGE_VOID, 4, 4, 4, 10 },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct avatar avatar = avatar_create(MODE_SURVIVAL);
        avatar.inventory.slots[SLOT_HEAD] =
            enchanted(ITEM_IRON_HELMET, ENCHANTMENT_PROTECTION, cases[i].protection);
        avatar.inventory.slots[SLOT_FEET] =
            enchanted(ITEM_IRON_BOOTS, ENCHANTMENT_FEATHER_FALLING, cases[i].feather_falling);
        if (cases[i].resistance) give(&avatar, EFFECT_RESISTANCE, cases[i].resistance, 10);
        health_damage(&avatar, cases[i].cause, 10);
        cr_assert_float_eq(HEALTH_MAX - avatar.health, cases[i].taken, 1e-4, "case %zu", i);
    }
}

Test(health, what_effects_do_over_time)
{
    /* From 10 points. Natural healing adds one at every 80th tick. */
    const struct {
        unsigned effect;
        int level, duration, ticks, health;
    } cases[] = {
        { EFFECT_LUCK, 1, 1, 79, 10 },
        { EFFECT_LUCK, 1, 1, 160, 12 },
        { EFFECT_LUCK, 1, 1, 2000, 20 },
        { EFFECT_REGENERATION, 2, 75, 79, 13 },
        { EFFECT_REGENERATION, 1, STATUS_ENDLESS, 100, 13 },
        { EFFECT_POISON, 1, 75, 79, 7 },
        { EFFECT_POISON, STATUS_LEVEL_MAX, 1000, 150, 1 },
        { EFFECT_WITHER, 2, 60, 79, 7 },
        { EFFECT_WITHER, 3, 1000, 300, 0 },
        { EFFECT_INSTANT_HEALTH, 2, 1, 5, 18 },
        { EFFECT_INSTANT_HEALTH, STATUS_LEVEL_MAX, 1, 5, 20 },
        { EFFECT_INSTANT_DAMAGE, 1, 1, 5, 4 },
        { EFFECT_INSTANT_DAMAGE, 2, 1, 500, 0 },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct avatar avatar = avatar_create(MODE_SURVIVAL);
        avatar.health = 10;
        give(&avatar, cases[i].effect, cases[i].level, cases[i].duration);
        live(&avatar, cases[i].ticks);
        cr_assert_eq(avatar.health, cases[i].health, "case %zu: %f", i, avatar.health);
        cr_assert_eq(avatar.dead, cases[i].health == 0);
    }
}

Test(health, a_stronger_effect_wins_and_a_longer_weaker_one_follows_it)
{
    const uint64_t speed = UINT64_C(1) << EFFECT_SPEED;
    struct avatar avatar = avatar_create(MODE_SURVIVAL);
    cr_assert(give(&avatar, EFFECT_SPEED, 1, 50));
    cr_assert_not(give(&avatar, EFFECT_SPEED, 1, 40));
    cr_assert(give(&avatar, EFFECT_SPEED, 1, 100));
    cr_assert(give(&avatar, EFFECT_SPEED, 3, 20));
    cr_assert_not(give(&avatar, EFFECT_SPEED, 2, 10));
    cr_assert_eq(live(&avatar, 19).ended, 0);
    cr_assert_eq(avatar_effect(&avatar, EFFECT_SPEED), 3);
    cr_assert_eq(live(&avatar, 1).ended, speed);
    cr_assert_eq(avatar_effect(&avatar, EFFECT_SPEED), 1);
    cr_assert_eq(live(&avatar, 79).ended, 0);
    cr_assert_eq(live(&avatar, 1).ended, speed);
    cr_assert_eq(avatar.statuses.active, 0);
}

Test(health, an_endless_effect_lasts_until_it_is_removed)
{
    struct avatar avatar = avatar_create(MODE_SURVIVAL);
    give(&avatar, EFFECT_HASTE, 1, STATUS_ENDLESS);
    cr_assert_not(give(&avatar, EFFECT_HASTE, 1, INT32_MAX));
    cr_assert_eq(live(&avatar, 1000).ended, 0);
    give(&avatar, EFFECT_HASTE, 2, 5);
    cr_assert(status_remove(&avatar, EFFECT_HASTE));
    live(&avatar, 10);
    cr_assert_not(status_remove(&avatar, EFFECT_HASTE));
}

Test(health, respawning_keeps_mode_spawn_point_and_inventory)
{
    struct avatar avatar = avatar_create(MODE_ADVENTURE);
    avatar.has_spawn = true;
    avatar.spawn.y = 70;
    avatar.fall_distance = 30;
    avatar.inventory.slots[SLOT_HOTBAR] = (struct item_stack){ .item = ITEM_STONE, .count = 3 };
    give(&avatar, EFFECT_POISON, 1, 100);
    health_kill(&avatar);
    health_respawn(&avatar);
    cr_assert(!avatar.dead && avatar.health == HEALTH_MAX && !avatar.statuses.active &&
              avatar.fall_distance == 0);
    cr_assert(avatar.mode == MODE_ADVENTURE && avatar.has_spawn && avatar.spawn.y == 70);
    cr_assert_eq(avatar.inventory.slots[SLOT_HOTBAR].count, 3);
}
