// Replays an interview's script from its first step. A phase's interview has two stages: first its gray areas
// (open decisions), and then the items of its Definition of Done.
//
// The script is pure, and every run plays it again from the start. It is written as generators: a step whose
// answer or document is on record simply continues, and the first step that lacks one yields what it needs,
// which ends the replay.
import type { Interview } from "../record.ts";
import { DodStage } from "./dod_stage.ts";
import { playGrayAreas } from "./gray_area_stage.ts";
import { Playback, type ScriptPart } from "./playback.ts";
import type { Answers, ReplayResult } from "./types.ts";

function* play(playback: Playback): ScriptPart {
  const { interview, outcome, progress } = playback;
  const grayAreas = interview.grayAreas ?? (yield { kind: "gray-areas" });
  yield* playGrayAreas(playback, grayAreas);
  const candidates = interview.candidates ?? (yield { kind: "candidates" });
  progress.decided = { ...outcome.decisions };
  yield* new DodStage(playback).play(candidates);
}

/**
 * Returns what the answers have settled, and what the interview needs next. With `asks: false`, the script
 * skips the questions that have no answer instead of stopping at the first.
 */
export function replay(interview: Interview, answers: Answers, { asks } = { asks: true }): ReplayResult {
  const playback = new Playback(interview, answers, asks);
  const need = play(playback).next().value ?? undefined;
  return { need, outcome: playback.outcome, ...playback.progress };
}
