// @ts-check
// One game of a student's final mark, in the replay viewer.

import { fill, h } from "../parts/dom.js";
import { fileOf, save } from "../parts/files.js";
import { button, link, sign } from "../parts/widgets.js";
import { readRecording } from "../replay/recording.js";
import { Showing } from "../replay/showing.js";
import { refusalOf } from "../wire/refusal.js";
import { retrying } from "../wire/retrying.js";
import { teacherToken } from "./account.js";
import { request, requestAside } from "./asking.js";
import { inClass } from "./frame.js";

/**
 * @param {AbortSignal} signal
 * @param {string} assignment
 * @param {string} student Their id.
 * @param {number} game
 */
export function replayScreen(signal, assignment, student, game) {
  const element = h(".match");
  const whose = { token: teacherToken(), assignment, name: student };
  const back = link("Back", "book", inClass({ assignment, student }));
  const show = async () => {
    const reply = await requestAside("replay", { ...whose, game }, signal);
    const work = await request("work", whose);
    const title = `${work.student.name}: ${work.marks?.games?.[game]?.part ?? work.title}`;
    const file = fileOf(reply.recording, `${assignment}-${work.student.name}-${game + 1}.mine`);
    const recording = await readRecording(file);
    if (signal.aborted) return;
    const buttons = [button("Save", "save", () => save(file.name, file)), back];
    fill(element, new Showing(signal, title, recording, buttons, { speed: 2 }).element);
  };
  retrying(show, signal).catch((error) =>
    fill(element, sign("replay", "There is no replay", refusalOf(error).message, back)),
  );
  return { element };
}
