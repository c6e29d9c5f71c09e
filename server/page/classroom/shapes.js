// @ts-check
// The shapes of what a class sends. A test holds their fields equal to those in protocol/.

/**
 * @typedef {object} Pupil
 * @property {string} name
 * @property {string} id
 * @property {?string} group
 * @property {string} [key]
 *
 * @typedef {object} Mistake
 * @property {number} line
 * @property {string} text
 *
 * @typedef {object} Explained
 * @property {string} reason
 * @property {string} advice
 * @property {string} hint
 * @property {?Mistake} mistake
 *
 * @typedef {object} PartPoints
 * @property {string} name
 * @property {?number} points
 * @property {number} out_of
 * @property {string[]} [notes]
 * @property {Explained} [explained]
 *
 * @typedef {object} HandedIn
 * @property {number} version
 * @property {string} at
 * @property {string} by
 * @property {number} bytes
 * @property {boolean} late
 * @property {number} penalty
 * @property {"waiting" | "marking" | "marked" | "stalled"} state
 * @property {number} parts_played
 * @property {?number} mark
 * @property {number} out_of
 * @property {PartPoints[]} parts
 * @property {?string} problem
 * @property {string[]} doubts
 *
 * @typedef {object} MarkedGame
 * @property {?string} part
 * @property {string} maze
 * @property {number} seed
 * @property {?string} fault
 * @property {boolean} recorded
 *
 * @typedef {object} FinalMark
 * @property {?number} mark
 * @property {?number} version
 * @property {PartPoints[]} parts
 * @property {number} penalty
 * @property {number} adjust
 * @property {boolean} overridden
 * @property {string} comment
 * @property {?string} problem
 * @property {MarkedGame[]} [games]
 *
 * @typedef {object} Homework
 * @property {string} assignment
 * @property {string} title
 * @property {string} game
 * @property {number} out_of
 * @property {number} hidden_points
 * @property {number} public_parts
 * @property {?string} due
 * @property {number} late_penalty
 * @property {string} keep
 * @property {boolean} released
 * @property {?string} [problem]
 *
 * @typedef {Homework & OwnWorkFields} OwnWork
 * @typedef {object} OwnWorkFields
 * @property {Pupil} student
 * @property {boolean} extension
 * @property {boolean} open
 * @property {HandedIn[]} versions
 * @property {?FinalMark} marks
 *
 * @typedef {object} OwnClass
 * @property {Pupil} student
 * @property {OwnWork[]} assignments
 *
 * @typedef {object} CourseSite
 * @property {"unset" | "mistake" | "no_course" | "ready"} state
 * @property {?string} problem
 * @property {string[]} linked
 * @property {number} without_email
 *
 * @typedef {object} WholeClass
 * @property {Pupil[]} students
 * @property {Homework[]} assignments
 * @property {?CourseSite} site
 *
 * @typedef {Pupil & ProgressFields} Progress
 * @typedef {object} ProgressFields
 * @property {number} versions
 * @property {?string} handed_in
 * @property {?string} extension
 *
 * @typedef {object} Decided
 * @property {string} at
 * @property {?string} student
 * @property {"due" | "adjust" | "mark" | "comment" | "released"} what
 * @property {string | number | boolean | null} value
 *
 * @typedef {object} Delivery
 * @property {"no_link" | "no_account" | "sending" | "failed" | "arrived"} state
 * @property {?string} why
 *
 * @typedef {Homework & MarkSheetFields} MarkSheet
 * @typedef {object} MarkSheetFields
 * @property {Progress[]} students
 * @property {Decided[]} decisions
 * @property {boolean} current
 * @property {Standing[]} standings
 * @property {string[]} remarks
 * @property {string} csv
 * @property {Record<string, Delivery>} deliveries
 *
 * @typedef {object} KeptBot
 * @property {number} version
 * @property {string} at
 * @property {"waiting" | "playing" | "resting"} state
 * @property {number} heats
 * @property {?string} why
 */

/**
 * What the page reads of a contest's standing.
 * @typedef {{
 *   name: string, id: ?string, mark: ?number, problem: ?string, faults: number,
 *   plays_like: ?string, late: boolean, penalty: number, adjust: number, overridden: boolean,
 *   comment: string, handed_in: ?string,
 * }} Standing
 *
 * And of a ladder's.
 * @typedef {{name: string, rank: number, rating: number, heats: number}} Rung
 */

/**
 * The reply to each request. That to `class` depends on who asks.
 * @typedef {{
 *   class: OwnClass & WholeClass, work: OwnWork, handin: HandedIn, version: HandedIn,
 *   source: {files: Files}, download: {zip: string}, feedback: {path: string},
 *   marks: MarkSheet, replay: {recording: string}, decide: {}, release: {},
 *   roster: {students: Pupil[]}, newkey: {students: Pupil[]},
 *   keep: {kept: ?KeptBot}, unkeep: {}, entrant: {standing: Rung}, rename: {},
 * }} Replies
 * @typedef {Record<string, ?string>} Files
 */

/**
 * Whose work on which assignment a request is about: by their key, or by the token and their id.
 * @typedef {{assignment: string} & ({key: string} | {token?: string, name: string})} Whose
 */

/** @typedef {Record<string, string | undefined>} Place */

export {};
