// @ts-check
// The types that the workshop's modules share.

/**
 * @typedef {object} Bot
 * @property {string} name
 * @property {string} language
 * @property {string} game
 * @property {string} source
 */

/**
 * How one Run went.
 * @typedef {object} Score
 * @property {string} task What was played, such as a lesson, or a maze and its seed.
 * @property {string} headline
 * @property {string} details
 * @property {string[]} advice
 * @property {number} at
 */

/**
 * A bot's code as it was at some Run, with its latest score in each task.
 * @typedef {object} Version
 * @property {number} number
 * @property {string} source
 * @property {number} at
 * @property {Score[]} scores
 */

/**
 * A sentence about a game, and the place in its replay that it is about.
 * @typedef {object} Advice
 * @property {string} text
 * @property {object} [place]
 */

/**
 * A part of an assignment, or a skill. See the reply to `parts`.
 * @typedef {object} Part
 * @property {string} name
 * @property {number} out_of
 * @property {string} task
 * @property {string} advice
 * @property {string} hint
 * @property {number[]} seeds
 * @property {{brief: string, basic: boolean, rows: string[]}} lesson
 */

export {};
