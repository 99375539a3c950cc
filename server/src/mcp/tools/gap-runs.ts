// What the tools that run the project's tests have in common.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseTarget, progressLine, type GapEvent, type GapRequest, type GapRun } from '../../gaps';
import { Refusal } from '../../refusal';
import type { RunObserver } from '../../workspace';
import type { Call, Tool } from '../tool';
import { inRoot, pathText } from './paths';

export const targetsInput = z
  .array(pathText)
  .default([])
  .describe('PATH, PATH:FROM-TO or PATH#function. By default, every source file, which can take minutes.');

export const sinceInput = z
  .string()
  .min(1)
  .optional()
  .describe('Only the lines changed since this git revision, such as HEAD.');

/** The tests are the project's code, and may do anything. */
export const RUNS_TESTS: Tool['annotations'] = {
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: true,
};

export function requestFor({ workspace: { root } }: Call, texts: string[]): GapRequest {
  const targets = texts.map((text) => {
    const target = parseTarget(text, (file) => existsSync(path.resolve(root, file)));
    return { ...target, path: inRoot(root, target.path) };
  });
  return { targets, types: 'if-installed', node: process.execPath };
}

/** In its turn, and with the test workers of the last run. */
export async function whileWarm<Run extends GapRun>(
  { runs, signal, report }: Call,
  start: (observer: RunObserver) => Promise<Run>,
): Promise<Run> {
  const onEvent = (event: GapEvent): void => {
    if (event.kind === 'progress') report(progressLine(event));
  };
  const run = await runs.ask(signal, (warmth) => start({ ...warmth, signal, onEvent }));
  if (!run || run.stopped) throw new Refusal('The run was stopped.', 'Ask for it again.');
  return run;
}
