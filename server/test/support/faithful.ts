import assert from 'node:assert/strict';
import path from 'node:path';
import { inspect } from 'node:util';
import vm from 'node:vm';
import { transformSync, type Loader } from 'esbuild';
import { planFile } from '../../src/gaps';
import { compare } from '../../src/gaps/probe/core/capture/site-log';
import { proveEndless } from '../../src/gaps/probe/core/loops/loop-proof';
import { SWITCH } from '../../src/gaps/probe/core/protocol';
import { applied } from './mutants';

export function plan(text: string, file = 'a.ts', changes: string[][] = []) {
  const authored = changes.map(([find, replace]) => ({ name: find, file, find, replace }));
  return planFile({ file, text, parts: [{}], authored, firstSwitch: 0 });
}

/** Compiles and runs a program. Gives all that it passed to `log`, and the kind of error that ended it. */
export async function behaviour(text: string, file: string, on = -1, onReached?: (number: number) => void) {
  const loader = path.extname(file).slice(1) as Loader;
  const { code } =
    loader === 'js' ? { code: text } : transformSync(text, { loader, jsxFactory: 'h', target: 'es2022' });
  const seen: string[] = [];
  const log = (...values: unknown[]) => (seen.push(inspect(values, { depth: 9 })), values[0]);
  const nothing = () => undefined;
  const same = (_: number, value: unknown) => value;
  const isOn = Object.assign((number: number) => (onReached?.(number), number === on), {
    // As in an overdue test, so that taking a sample is seen to change nothing.
    step: () => true,
    sample: (model: string, values: unknown[]) =>
      proveEndless(JSON.parse(model), values, { active: on, trustsCalls: false, yields: false }),
    served: nothing,
    truth: same,
    value: same,
    operands: (_: number, ...comparison: Parameters<typeof compare>) => compare(...comparison),
  });
  const context = { log, h: (...parts: unknown[]) => parts, [SWITCH]: isOn };
  try {
    await vm.runInNewContext(`(async () => {${code.replace(/^#!.*|^export \{\};/gm, '')}\n})()`, context);
  } catch (error) {
    seen.push((error as Error).name);
  }
  return seen;
}

/** Code that is left as written acts so, and reaches the marker of each mutant whose switch it would reach. */
export async function assertMarkersHold(text: string, file = 'a.ts') {
  const reached = async (instrumented: string) => {
    const numbers = new Set<number>();
    const seen = await behaviour(instrumented, file, -1, (number) => numbers.add(number));
    assert.deepEqual(seen, await behaviour(text, file), instrumented);
    return numbers;
  };
  const bySwitches = await reached(plan(text, file).instrumented);
  for (const restraint of ['data', 'all'] as const) {
    const { instrumented } = planFile({ file, text, parts: [{}], restraint, firstSwitch: 0 });
    const byMarkers = await reached(instrumented);
    assert.deepEqual(
      [...bySwitches].filter((number) => !byMarkers.has(number)),
      [],
      instrumented,
    );
  }
}

/** With no switch on it acts as written, and with one on, as that mutant's plain text. */
export async function assertFaithful(
  text: string,
  file = 'a.ts',
  keepsLines = true,
  authored: string[][] = [],
) {
  const { instrumented, mutants } = plan(text, file, authored);
  assert.deepEqual(await behaviour(instrumented, file), await behaviour(text, file), instrumented);
  for (const planned of mutants) {
    assert.ok(
      'switch' in planned && planned.switch !== undefined,
      `${planned.mutant.label} was not placed in ${text}`,
    );
    const plain = applied(text, planned.mutant);
    assert.deepEqual(
      await behaviour(instrumented, file, planned.switch),
      await behaviour(plain, file),
      `${plain}\n\n${instrumented}`,
    );
  }
  // Two more: the receipt's line, and the end of that.
  if (keepsLines) assert.equal(instrumented.split('\n').length, text.split('\n').length + 2, instrumented);
  return mutants.length;
}
