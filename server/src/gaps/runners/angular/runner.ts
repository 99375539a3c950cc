import { CONFIG_FILE } from '../../../config';
import { Refusal } from '../../../refusal';
import type { RunnerDefinition } from '../runner';
import { commandLine } from '../script/command-line';
import { withoutFlags } from '../script/flags';
import { findInstalled } from '../script/installed';
import { namePattern, vitest } from '../vitest/runner';
import { openSession } from '../vitest/session';
import { FIXED_ARGUMENTS, FIXED_VARIABLES, relevantArguments } from './arguments';
import { runFresh } from './fresh-run';
import { testTargetsOf, type TestTarget } from './workspace';

const UNIT_TEST = '@angular/build:unit-test';
/** It starts vitest with the project's own config, and builds nothing itself. */
const ANALOG = '@analogjs/vitest-angular:test';
const FIRST_VERSION = 21;
const BY_COMMAND = `run the tests as a plain command, which is slower and gives no coverage, by giving "npx ng test --watch=false" with --command, or as "gaps.command" in ${CONFIG_FILE}`;

/** `ng test`, which builds the tests with Angular's compiler and hands the bundles to vitest. */
export const angular: RunnerDefinition = {
  name: 'angular',
  programs: ['ng'],
  relevantCall(call) {
    const args = relevantArguments(call.args);
    return args && { ...call, args };
  },
  isSetUpIn(names, { dependencies, devDependencies }) {
    const packages = { ...dependencies, ...devDependencies };
    const callsVitest = names.some((name) => /^vite(?:st)?\.config\./.test(name));
    return (
      names.includes('angular.json') && '@angular/build' in packages && 'vitest' in packages && !callsVitest
    );
  },
  assumed: [],

  async create(folder, calls) {
    const { file, targets } = await testTargetsOf(folder, calls);
    if (targets.every(({ builder }) => builder === ANALOG))
      return vitest.create(
        folder,
        calls.slice(0, 1).map((call) => ({ ...call, args: [] })),
      );
    for (const target of targets) checkBuilder(target, file);
    const { version } = await findInstalled(folder, '@angular/build');
    if (Number.parseInt(version) < FIRST_VERSION)
      throw new Refusal(
        `The tests in ${folder} use the experimental unit-test builder of Angular ${version}.`,
        `Update to Angular ${FIRST_VERSION} or later, or ${BY_COMMAND}.`,
      );
    const setUp = {
      script: 'angular-driver.js',
      folder,
      vitest: await findInstalled(folder, 'vitest'),
      home: (await findInstalled(folder, '@angular/cli')).home,
      invocations: targets.map(({ call }) => ({
        ...call,
        args: ['test', ...call.args, ...FIXED_ARGUMENTS],
        variables: { ...call.variables, ...FIXED_VARIABLES },
      })),
    };
    return {
      version,
      capabilities: { runsServedText: true, followsTsconfig: true, hasExpect: true, timeouts: 'argument' },
      async open(context) {
        const session = await openSession(setUp, context);
        return { ...session, configFiles: [...session.configFiles, file] };
      },
      runFresh: (context, job) => runFresh(setUp, context, job),
      commandLines: (only) =>
        targets.map(({ call }) => {
          const name = only?.titles.length ? ['--filter', namePattern(only.titles)] : [];
          const args = only
            ? [
                ...withoutFlags(call.args, { withList: /^--include$/, withValue: /^--filter$/ }),
                '--include',
                only.file,
                ...name,
              ]
            : call.args;
          return commandLine(
            { ...call, args: ['test', ...args, '--watch=false'] },
            'npx ng',
            'node_modules/@angular/cli/bin/ng.js',
          );
        }),
    };
  },
};

function checkBuilder({ project, builder, usesKarma }: TestTarget, file: string): void {
  if (usesKarma)
    throw new Refusal(
      `The project "${project}" in ${file} runs its tests with Karma, which is not supported.`,
      `Move its tests to vitest, Angular's default runner, or ${BY_COMMAND}.`,
    );
  if (builder !== UNIT_TEST)
    throw new Refusal(
      `The project "${project}" in ${file} runs its tests with the builder ${builder}, which is not supported.`,
      `If jest or vitest can run them alone, name it with --runner or "gaps.runner". Otherwise ${BY_COMMAND}.`,
    );
}
