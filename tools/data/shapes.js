// Block shapes, and what they cover of a block's faces.
'use strict';

/** @typedef {number[]} Box The lowest x, y and z, then the highest. */

/** Each face's axis and its place on that axis, in the order of `enum face`. */
const FACES = [[1, 0], [1, 1], [2, 0], [2, 1], [0, 0], [0, 1]];
const WHOLE_FACE = 0xf;

/**
 * @param {string} text Such as "[AABB[0.0, 0.0, 0.0] -> [1.0, 0.5, 1.0]]".
 * @returns {Box[]}
 */
function parseShape(text) {
  return text.split('AABB').slice(1).map((box) => (box.match(/-?\d[\d.E-]*/g) ?? []).map(Number));
}

/**
 * The length that a box shares with a half of the block, along one axis.
 * @param {Box} box
 * @param {number} axis
 * @param {number} half 0 or 1.
 */
const overlap = (box, axis, half) =>
  Math.max(0, Math.min(box[axis + 3], (half + 1) / 2) - Math.max(box[axis], half / 2));

/**
 * For each face, a bit for each quarter that is wholly covered.
 * The boxes of a shape never overlap, so their areas add up.
 * @param {Box[]} boxes
 */
function coveredQuarters(boxes) {
  return FACES.map(([axis, place]) => {
    const [across, along] = [0, 1, 2].filter((other) => other !== axis);
    const touching = boxes.filter((box) =>
      place === 0 ? box[axis] <= 0 && box[axis + 3] > 0 : box[axis] < 1 && box[axis + 3] >= 1);
    let quarters = 0;
    for (let quarter = 0; quarter < 4; quarter++) {
      const areas = touching.map((box) => overlap(box, across, quarter & 1) * overlap(box, along, quarter >> 1));
      if (areas.reduce((sum, area) => sum + area, 0) > 0.25 - 1e-9) quarters |= 1 << quarter;
    }
    return quarters;
  });
}

/**
 * A bit for each face that is wholly covered.
 * @param {Box[]} boxes
 */
const wholeFaces = (boxes) =>
  coveredQuarters(boxes).reduce((bits, quarters, face) => bits | (Number(quarters === WHOLE_FACE) << face), 0);

/** @param {Box[]} boxes */
const isFullCube = (boxes) => boxes.length === 1 && boxes[0].join() === '0,0,0,1,1,1';

/**
 * @param {Box[]} boxes
 * @param {number} distance Along both x and z.
 */
const shifted = (boxes, distance) =>
  boxes.map((box) => box.map((value, index) => (index % 3 === 1 ? value : value + distance)));

module.exports = { coveredQuarters, isFullCube, parseShape, shifted, wholeFaces };
