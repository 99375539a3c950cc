// Reads from angular.json what `ng test` would run.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { findUp } from '../../../files';
import { Refusal } from '../../../refusal';
import { readTextIfPresent } from '../../../text';
import { takeFlags, valuesOf } from '../script/flags';
import type { Invocation } from '../script/invocation';

const options = z.object({ runner: z.string().optional() });
const targets = z
  .object({
    test: z
      .object({
        builder: z.string(),
        options: options.optional(),
        defaultConfiguration: z.string().optional(),
        configurations: z.record(z.string(), options).optional(),
      })
      .optional(),
  })
  .optional();
const workspaceSchema = z.object({
  projects: z.record(z.string(), z.object({ architect: targets, targets })),
});

/** Flags whose value could be mistaken for a project. */
const NAMING = /^(?:-c|--(?:configuration|filter|include|exclude|browsers|runner))$/;

/** The tests of one project of the workspace. */
export interface TestTarget {
  project: string;
  builder: string;
  usesKarma: boolean;
  /** Its arguments start with the project. */
  call: Invocation;
}

/** A call that names no project runs the tests of each. */
export async function testTargetsOf(
  folder: string,
  calls: Invocation[],
): Promise<{ file: string; targets: TestTarget[] }> {
  const file = path.join(findUp(folder, 'angular.json') ?? folder, 'angular.json');
  const { data } = workspaceSchema.safeParse(
    parse((await readTextIfPresent(file))?.replace(/^\uFEFF/, '') ?? ''),
  );
  if (!data)
    throw new Refusal(
      `The test script calls "ng test", but ${file} is missing or is not valid.`,
      'Make "ng test" pass.',
    );
  const found = calls.flatMap((call) => {
    const { values, rest } = takeFlags(call.args, { withValue: /^--project$/ });
    const at = rest.findIndex(
      (word, index) => Object.hasOwn(data.projects, word) && !NAMING.test(rest[index - 1] ?? ''),
    );
    const named = values[0] ?? rest[at];
    const args = rest.filter((_, index) => index !== at);
    return Object.entries(data.projects).flatMap(([project, own]): TestTarget[] => {
      const test = (own.architect ?? own.targets)?.test;
      if (!test || project !== (named ?? project)) return [];
      const chosen = valuesOf(args, /^(?:-c|--configuration)$/).at(-1) ?? test.defaultConfiguration ?? '';
      const runner = [
        test.options?.runner,
        ...chosen.split(',').map((name) => test.configurations?.[name]?.runner),
        ...valuesOf(args, /^--runner$/),
      ].findLast(Boolean);
      const usesKarma = runner === 'karma' || test.builder.endsWith(':karma');
      return [{ project, builder: test.builder, usesKarma, call: { ...call, args: [project, ...args] } }];
    });
  });
  if (found.length === 0)
    throw new Refusal(
      `No project that the test script names has a "test" target in ${file}.`,
      'Make "ng test" pass.',
    );
  return { file, targets: found };
}
