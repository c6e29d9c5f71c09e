// Reads a recording: gzipped JSON Lines, a header and then records. See protocol/recording.py.

import { withForfeits } from "../mine/teams.js";
import { bytesOf } from "../parts/files.js";
import { Refusal } from "../wire/refusal.js";
import { isSoundView, recordCheck } from "./soundness.js";

const FORMAT = "diamond-mine-recording";
const VERSION = 3;
const HEAT_PREFIX = "heat-";
// Of the unpacked text: in all, in the header, and in a record, which grows with the miners.
const MAX_TEXT = 2 ** 28;
const MAX_HEADER = 2 ** 24;
const [MAX_RECORD, MAX_RECORD_A_MINER] = [2 ** 20, 2 ** 13];
// A file that goes on past this much text is measured, which is quick, before any more is kept.
const MEASURED_FROM = 2 ** 22;
// Text packs a thousandfold at most, so a piece unpacks to 16 MiB at most.
const PIECE_BYTES = 2 ** 14;
const READ_BYTES = 2 ** 20;

const isGzip = (bytes) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Tells a dropped recording from a dropped maze. */
export async function isRecording(file) {
  const start = await bytesOf(file, 0, 100);
  return isGzip(start) || new TextDecoder().decode(start).includes(FORMAT);
}

/** {header, records, cutShort}. A recording that was cut short is read up to the cut. */
export async function readRecording(file) {
  const refuse = (cause, line) =>
    new Refusal("bad_file", `${file.name}${line ? `:${line}` : ""}: ${cause}`);
  const decoder = new TextDecoder();
  const records = [];
  let [header, isSound, longest, rest, size] = [null, null, MAX_HEADER, "", 0];
  for await (const piece of unpacked(file, refuse)) {
    const lines = decoder.decode(piece, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) {
      const fields = parse(line);
      if (header === null) {
        header = checkedHeader(fields, refuse);
        isSound = recordCheck(header.view);
        const most = MAX_RECORD + MAX_RECORD_A_MINER * header.view.miners.length;
        longest = Math.min(most, 2 * MAX_HEADER);
      } else if (isSound(fields)) {
        records.push(fields);
      } else {
        throw refuse("the record is damaged", records.length + 2);
      }
    }
    if (rest.length > longest) {
      throw refuse("no recording has so long a line", header ? records.length + 2 : 1);
    }
    const wasShort = size <= MEASURED_FROM;
    size += piece.length;
    if (wasShort && size > MEASURED_FROM) await checkLength(file, refuse);
  }
  header ??= checkedHeader(null, refuse);
  if (header.version === 2 && String(header.view.match).startsWith(HEAT_PREFIX)) {
    addForfeits(records.at(-1)?.patch);
  }
  return { header, records, cutShort: !["end", "stop"].includes(records.at(-1)?.input) };
}

/** Version 2 did not note a heat's forfeits, but it has the removals that caused them. */
function addForfeits(patch) {
  if (!patch?.result?.winning_teams) return;
  const removed = patch.result.miners.filter((miner) => miner.state === "removed");
  const forfeits = new Map(removed.map(({ team, why }) => [team, String(why)]));
  patch.result = withForfeits(patch.result, forfeits);
}

async function checkLength(file, refuse) {
  let size = 0;
  for await (const piece of unpacked(file, refuse)) {
    size += piece.length;
    if (Math.max(size, file.size) > MAX_TEXT) {
      throw refuse(
        "it unpacks to more than 256 MiB, too much for a browser; use mine-client replay",
      );
    }
  }
}

async function* unpacked(file, refuse) {
  yield* isGzip(await bytesOf(file, 0, 2)) ? inflate(piecesOf(file), refuse) : piecesOf(file);
}

async function* piecesOf(file) {
  for (let start = 0; start < file.size; start += READ_BYTES) {
    const bytes = await bytesOf(file, start, start + READ_BYTES);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield bytes.subarray(at, at + PIECE_BYTES);
  }
}

/**
 * A stream that fails throws away what was not yet read, and one that was cut short fails when it
 * is closed. So it is never closed: each piece is read out before the next goes in.
 */
async function* inflate(pieces, refuse) {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const { port1, port2 } = new MessageChannel();
  // Unlike a timer's, this wait is not drawn out in a hidden tab.
  const nextTask = () =>
    new Promise((resolve) => {
      port1.onmessage = () => resolve(null);
      port2.postMessage(null);
    });
  let reading = reader.read();
  for await (const piece of pieces) {
    const drained = () => written.then(nextTask);
    const written = writer.write(piece);
    for (;;) {
      const read = await Promise.race([reading, drained()]).catch(() => {
        throw refuse("the recording is damaged: it does not unzip");
      });
      if (!read?.value) break;
      reading = reader.read();
      reading.catch(() => {});
      yield read.value;
    }
  }
}

function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

function checkedHeader(header, refuse) {
  if (header?.format !== FORMAT) {
    throw refuse("not a recording; mine-arena run --record and mine-server --record make them");
  }
  if (header.version > VERSION) {
    const cause = `recording version ${header.version} is newer than this page, which reads up to version ${VERSION}`;
    throw refuse(`${cause}; upgrade diamond-mine`);
  }
  if (!isSoundView(header.view)) throw refuse("the header is damaged", 1);
  return header;
}
