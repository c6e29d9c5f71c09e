// @ts-check
// The class's requests, with the types of their replies.

import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";

/** @import { Replies } from "./shapes.js" */

/**
 * Asks on the page's own line.
 * @type {<Op extends keyof Replies>(op: Op, fields: object) => Promise<Replies[Op]>}
 */
export const request = (op, fields) => server.ask(op, fields);

/**
 * Asks on a socket of its own, for what is large or held.
 * @type {<Op extends keyof Replies>(op: Op, fields: object, signal?: AbortSignal) => Promise<Replies[Op]>}
 */
export const requestAside = (op, fields, signal) => askAside(op, fields, signal);
