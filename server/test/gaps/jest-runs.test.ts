import assert from 'node:assert/strict';
import { namesTestFiles } from '../../src/gaps/runners/jest/runner';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { install } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';
import { describeVersion } from '../support/versions';
import { assertAsWrittenIn } from '../support/written-in';

function jestProject(toolchain: string, fixture: string, script = 'jest') {
  const project = new Project(fixture, { vitest: null });
  project.write({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
  install(project, ['jest'], toolchain);
  project.git('add', '.');
  return project;
}

for (const toolchain of ['jest-29', 'jest-30']) {
  describeVersion(toolchain, { isMatrix: toolchain === 'jest-29' }, () => {
    it('hoists the mocks of a mutated file, with what their factories use', async () => {
      const project = jestProject(
        toolchain,
        `
        --- src/mail.js
        exports.send = function () { require('fs').writeFileSync('sent', ''); };
        --- src/fakes.js
        const { send } = require('./mail');
        const REPLY = 'queued';
        jest.mock('./mail', () => ({ send() { for (const reply of [REPLY]) return reply; } }));
        exports.invite = () => send();
        --- test/invite.test.js
        it('invites', () => expect(require('../src/fakes').invite()).toBe('queued'));
        `,
      );
      const run = await expectVerdicts(project, { 'send() → undefined': 'Killed' }, 'src/fakes.js');
      assertNoFreshRuns(run);
      assert.equal(run.mutants.length, 1);
    });

    it('counts a test file in each project that has it', async () => {
      const project = jestProject(
        toolchain,
        `
        --- jest.config.js
        module.exports = { projects: ['km', 'mi'].map((UNIT) => ({ displayName: UNIT, globals: { UNIT } })) };
        --- src/far.js
        exports.km = (n) => n + 1;
        exports.mi = (n) => n * 3;
        --- test/far.test.js
        it('converts', () => expect(require('../src/far')[UNIT](2)).toBe({ km: 3, mi: 6 }[UNIT]));
        `,
      );
      assertNoFreshRuns(await expectVerdicts(project, { '+ → -': 'Killed', '* → /': 'Killed' }, 'src'));
    });

    it("takes neither the compiler's assertions nor a timer's fields for values that vary", async () => {
      const project = jestProject(
        toolchain,
        `
        --- src/poll.js
        exports.NAME = 'poll';
        exports.poll = function (tick) { return setTimeout(tick); };
        --- test/poll.test.js
        const { poll } = require('../src/poll');
        it('polls', () => clearTimeout(poll(() => {})));
        it('polls with fake timers', () => { jest.useFakeTimers(); poll(() => {}); });
        `,
      );
      const { expectGap } = await judged(project, 'src');
      expectGap(": 'poll' → ''", 'not-observed');
      expectGap('exports.poll: setTimeout(tick) → undefined', 'not-observed', '[Timer]');
    });

    it('reads a package anew if the tests write it', async () => {
      const project = jestProject(
        toolchain,
        `
        --- jest.config.json
        { "transform": {} }
        --- src/make.js
        exports.make = (n) => -n;
        --- node_modules/made/index.js
        module.exports = 0;
        --- test/make.test.js
        it('makes a package', () => {
          require('made');
          jest.resetModules();
          require('fs').writeFileSync('node_modules/made/index.js', 'module.exports = ' + require('../src/make').make(1));
          expect(require('made')).toBe(-1);
        });
        `,
      );
      assertNoFreshRuns(await expectVerdicts(project, { '-n → +n': 'Killed' }, 'src'));
    });

    describe('after the tests are done', () => {
      const leaving = (late: string, delay = 1000) => `
        --- jest.config.json
        { "transform": {} }
        --- src/stop.js
        exports.stop = (timer) => void clearTimeout(timer);
        --- test/other.js
        --- test/stop.test.js
        const sleep = require('timers/promises').setTimeout;
        it('stops', () => require('../src/stop').stop(setTimeout(() => { ${late} }, ${delay})));
        --- test/idle.test.js
        it('idles', () => {});
        `;
      const LOG = "console.log('late')";
      const CASES = [
        ['jest -i', LOG, 'Killed'],
        ['jest -i', "require('./other')", 'Killed'],
        ...(toolchain === 'jest-30'
          ? [
              ['jest -i', "throw new Error('late')", 'Killed'],
              ['jest -i --silent', LOG, 'Survived'],
              ['jest -w 2', LOG, 'Survived'],
              ['jest -i --forceExit', LOG, 'Survived'],
              ['jest -i --verbose', "console.error('late')", 'Survived'],
            ]
          : []),
      ];
      for (const [script, late, status] of CASES)
        it(`${late} under ${script} is ${status}`, async () => {
          const project = jestProject(toolchain, leaving(late), script);
          const run = await judged(project, 'src');
          assertNoFreshRuns(run);
          assert.deepEqual([...new Set(run.mutants.map((mutant) => mutant.status))], [status]);
          assertAsWrittenIn(project, run.mutants.slice(0, 1));
        });

      describeVersion('the test worker', { node22: toolchain === 'jest-30' ? 'also' : undefined }, () => {
        it('does not wait for a timer, a sleep, or a debounce that reads the clock', async () => {
          const debounce = `while (Date.now() < end) await sleep(end - Date.now())`;
          const late = `const end = Date.now() + 9e6; (async () => { ${debounce}; ${LOG} })()`;
          const fixture = leaving(late, 9e6);
          const { mutants } = await judged(jestProject(toolchain, fixture, 'jest -i'), 'src');
          assert.deepEqual([...new Set(mutants.map(({ status }) => status))], ['Killed']);
        });
      });
    });

    describe('leaves to fresh runs', () => {
      const FILES = `
        --- src/next.js
        exports.next = (n) => -n;
        --- src/next.test.js
        it('is next', () => expect(require('./next').next(1)).toBe(-1));
        --- up.js
        module.exports = () => require('fs').mkdirSync('db');
        --- down.js
        module.exports = () => require('fs').rmdirSync('db');
        --- own/jest-preset.js
        module.exports = { globalSetup: '<rootDir>/up.js', globalTeardown: '<rootDir>/down.js' };
        --- own/runner.js
        module.exports = class extends require(require.resolve('jest-runner', { paths: require.main.paths })).default {};
        --- own/base.js
        module.exports = { runner: require.resolve('./runner.js') };
        --- jest.config.js
        `;
      for (const [config, reason] of [
        toolchain === 'jest-29'
          ? ["{ preset: './own/jest-preset.js' }", /has a global setup/]
          : ["{ projects: [{ ...require('./own/jest-preset') }] }", /has a global setup/],
        ["require('./own/base')", /has a runner of its own/],
      ] as const)
        it(`the config ${config}`, async () => {
          const project = jestProject(toolchain, `${FILES}module.exports = ${config};`);
          const { stderr } = await expectVerdicts(project, { '-n → +n': 'Killed' }, 'src');
          assert.match(stderr, reason);
          assert.ok(!project.has('db'));
        });
    });
  });
}

describe('a file that the config of jest imports', () => {
  it('is an input of every verdict', async () => {
    const project = jestProject(
      'jest-30',
      `
      --- jest.config.js
      module.exports = { globals: require('./test/globals') };
      --- test/globals.js
      exports.N = 0;
      --- src/flip.js
      exports.flip = (n) => -n;
      --- test/flip.test.js
      it('flips', () => expect(require('../src/flip').flip(N) + N).toBe(0));
      `,
    );
    await expectVerdicts(project, { '-n → +n': 'Survived' }, 'src');
    project.write({ 'test/globals.js': 'exports.N = 1;' });
    await expectVerdicts(project, { '-n → +n': 'Killed' }, 'src');
  });
});

describe('ts-jest', () => {
  it('still compiles with the types of the whole project', async () => {
    const project = jestProject(
      'jest-29',
      `
      --- jest.config.json
      { "transform": { "[.]ts$": "ts-jest" } }
      --- tsconfig.json
      { "compilerOptions": { "lib": ["es5"], "types": [] } }
      --- src/units.d.ts
      /** Only the compiler knows its members. */
      declare const enum Unit { Dozen = 12 }
      --- src/count.ts
      export const count = (dozens: number) => dozens * Unit.Dozen;
      --- test/count.test.ts
      import { count } from '../src/count';
      it('counts', () => expect(count(2)).toBe(24));
      `,
    );
    install(project, ['ts-jest', 'typescript'], 'jest-29');
    assertNoFreshRuns(await expectVerdicts(project, { '* → /': 'Killed' }, 'src/count.ts'));
  });
});

describe('a fresh run of jest', () => {
  for (const [line, isWhole] of [
    ['--config ./scripts/jest.config.js', false],
    ['-w 2 --env node --selectProjects web server --silent', false],
    ['--config unit.json src/', true],
    ['--testPathPattern=unit', true],
    ['--unknown value', true],
  ] as const)
    it(`takes ${isWhole ? 'the whole suite' : 'single files'} with ${line}`, () =>
      assert.equal(namesTestFiles({ args: line.split(' ') }), isWhole));
});
