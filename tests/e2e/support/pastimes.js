// What bots do in the hills. Each pastime does its task once, and again for as long as `goesOn()` says.
'use strict';

const assert = require('node:assert/strict');
const { Movements, goals, pathfinder } = require('mineflayer-pathfinder');
const { Vec3 } = require('vec3');
const { PATIENCE_MS } = require('./wait');

const UP = new Vec3(0, 1, 0);
/** The bots share one thread, so none may think for a whole tick. */
const THINKING_MS_PER_TICK = 4;
const ATTEMPT_TICKS = 200;

function learnToFindPaths({ bot }, habits = {}) {
  bot.loadPlugin(pathfinder);
  Object.assign(bot.pathfinder, { tickTimeout: THINKING_MS_PER_TICK, thinkTimeout: PATIENCE_MS, searchRadius: 40 });
  bot.pathfinder.setMovements(Object.assign(new Movements(bot), habits));
}

/** Heads for a goal for a while. The pathfinder may get stuck or find no way, which is no fault of the server's. */
async function attempt(survivor, goal, enough = () => false) {
  const { bot } = survivor;
  bot.pathfinder.setGoal(goal);
  for (let tick = 0; tick < ATTEMPT_TICKS && bot.pathfinder.goal && !enough(); tick++) await survivor.ticks(1);
  await survivor.until(() => !bot.targetDigBlock);
  bot.pathfinder.setGoal(null);
}

async function persist(what, done, step) {
  const deadline = performance.now() + 2 * PATIENCE_MS;
  while (!done()) {
    assert(performance.now() < deadline, `gave up trying to ${what}`);
    await step();
  }
}

function reach(survivor, goal) {
  return persist(`reach ${goal.x} ${goal.y} ${goal.z}`, () => goal.isEnd(survivor.position.floored()), () => attempt(survivor, goal));
}

function nearest({ bot }, name) {
  return bot.findBlock({ matching: bot.registry.blocksByName[name].id, maxDistance: 24 }) ?? assert.fail(`no ${name} nearby`);
}

/** Digs the nearest such blocks and walks to their drops, until it has that many of the item. */
function gather(survivor, block, item, count, tool) {
  const { bot } = survivor;
  return persist(`gather ${count} ${item}`, () => survivor.count(item) >= count, async () => {
    const drop = bot.nearestEntity((entity) => entity.name === 'item' && entity.getDroppedItem()?.name === item);
    if (drop) {
      const { x, y, z } = drop.position;
      await attempt(survivor, new goals.GoalBlock(x, y, z), () => !drop.isValid || drop.position.y < Math.floor(y));
      return survivor.ticks(2);
    }
    const { position } = nearest(survivor, block);
    await attempt(survivor, new goals.GoalNear(position.x, position.y, position.z, 3));
    await survivor.land();
    if (tool) await bot.equip(survivor.item(tool), 'hand');
    if (bot.blockAt(position).name === block && bot.canDigBlock(bot.blockAt(position))) await bot.dig(bot.blockAt(position), true);
    return survivor.sync();
  });
}

/** Puts an item on a floor within reach, clear of the bot's body, and digs a niche for it if need be. */
async function placeNearby(survivor, item) {
  const { bot } = survivor;
  await survivor.land();
  const isClear = (block) => block.position.offset(0.5, 0, 0.5).xzDistanceTo(survivor.position) > 1.2;
  const places = [0, 1, -1].flatMap((dy) => [[2, 0], [0, 2], [-2, 0], [0, -2]].map(([dx, dz]) => survivor.beside(dx, dy, dz)))
    .filter((block) => isClear(block) && block.name !== 'crafting_table')
    .map((block) => ({ block, floor: bot.blockAt(block.position.minus(UP)) }))
    .filter(({ floor }) => floor.boundingBox === 'block' && floor.name !== 'crafting_table');
  const { block, floor } = places.find((place) => place.block.name === 'air') ?? places[0];
  if (block.name !== 'air') await bot.dig(block, true);
  await survivor.sync();
  await bot.equip(survivor.item(item), 'hand');
  await bot.placeBlock(floor, UP);
  return bot.blockAt(block.position);
}

/** From bare hands to a pickaxe, and then from stone to cobblestone that it builds with. */
async function settle(survivor, goesOn) {
  learnToFindPaths(survivor);
  await gather(survivor, 'oak_log', 'oak_log', 3);
  await survivor.craft('oak_planks', 3);
  await survivor.craft('stick');
  await survivor.craft('crafting_table');
  await survivor.craft('wooden_pickaxe', 1, await placeNearby(survivor, 'crafting_table'));
  do {
    await gather(survivor, 'stone', 'cobblestone', 2, 'wooden_pickaxe');
    while (survivor.count('cobblestone') > 0) {
      await placeNearby(survivor, 'cobblestone');
      await survivor.sync();
    }
  } while (goesOn() && survivor.item('wooden_pickaxe').durabilityUsed < 45);
}

/** Follows the pathfinder round a wide circle. */
async function roam(survivor, goesOn) {
  const home = survivor.position.clone();
  learnToFindPaths(survivor, { canDig: false });
  for (let angle = 0; goesOn() || survivor.travelled < 50; angle += 0.6) {
    await attempt(survivor, new goals.GoalNearXZ(home.x + 30 * Math.sin(angle), home.z + 30 * Math.cos(angle), 2));
  }
}

/** Holds sprint and jump whatever comes, and turns aside at walls. */
async function bound(survivor, goesOn) {
  const { bot } = survivor;
  for (const control of ['forward', 'sprint', 'jump']) bot.setControlState(control, true);
  while (goesOn() || survivor.travelled < 50) {
    const from = survivor.position.clone();
    await survivor.ticks(15);
    bot.look(bot.entity.yaw + (survivor.position.xzDistanceTo(from) < 1 ? 2 : 0.1), 0, true);
  }
  bot.clearControlStates();
}

/** Swims out from the shore, sinks a little, and comes back. */
async function swim(survivor, goesOn, water) {
  const shore = survivor.position.clone();
  learnToFindPaths(survivor, { canDig: false });
  do {
    await reach(survivor, new goals.GoalXZ(water.x, water.z));
    await survivor.until(() => survivor.bot.entity.isInWater && survivor.position.y < water.y - 0.5);
    survivor.bot.setControlState('jump', true);
    await survivor.until(() => survivor.position.y > water.y);
    await reach(survivor, new goals.GoalXZ(shore.x, shore.z));
  } while (goesOn());
}

/** Towers into the air and bridges away from the top. */
async function climb(survivor, goesOn) {
  learnToFindPaths(survivor, { allowParkour: false });
  survivor.bot.pathfinder.searchRadius = 8;
  await survivor.give('dirt', 640);
  for (let side = 1; side === 1 || goesOn(); side++) {
    const { x, y, z } = survivor.position.floored();
    await reach(survivor, new goals.GoalBlock(x, y + 4, z));
    await reach(survivor, new goals.GoalBlock(x + [4, 0, -4, 0][side % 4], y + 4, z + [0, 4, 0, -4][side % 4]));
  }
}

/** Digs down, and then through whatever lies between the corners of a square. */
async function burrow(survivor, goesOn) {
  learnToFindPaths(survivor);
  for (const tool of ['diamond_pickaxe', 'diamond_shovel']) await survivor.give(tool);
  const home = survivor.position.floored();
  for (let corner = 0; goesOn() || survivor.blocksDug < 15; corner++) {
    await attempt(survivor, new goals.GoalNear(home.x + [0, 6, 6, 0][corner % 4], home.y - 5 - (corner % 16), home.z + [0, 0, 6, 6][corner % 4], 1));
  }
}

module.exports = { settle, roam, bound, swim, climb, burrow };
