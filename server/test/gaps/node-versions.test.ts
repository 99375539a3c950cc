// Node's hooks for loading modules differ between its lines, and between the releases of one line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CACHE } from '../support/on-demand';
import { CLI, REPOSITORY } from '../support/project';
import { projectFor, SETUPS, type Setup } from '../support/runners';
import { assertNoFreshRuns } from '../support/verdicts';
import { describeVersion } from '../support/versions';

/** `.ci/run` installs them. A late release of 20 and one of 22 run the other suites. */
const VERSIONS = readFileSync(path.join(REPOSITORY, '.ci', 'node-versions'), 'utf8')
  .trim()
  .split(/\s+/);

const SET_UPS: Setup[] = [
  { ...SETUPS.mocha, script: 'mocha --timeout 30000' },
  {
    ...SETUPS.tsxNodeTest,
    name: 'node:test with tsx as an import',
    script: 'node --import tsx --test test/*.test.ts',
  },
];

for (const version of VERSIONS)
  describeVersion(`on Node ${version}`, { isMatrix: true }, () => {
    const node = path.join(CACHE, `node-${version}`, 'bin', 'node');
    for (const setup of SET_UPS)
      (existsSync(node) ? it : it.skip)(`${setup.name} runs in test workers, and a fresh run agrees`, () => {
        const project = projectFor(
          setup,
          `
          --- src/a.x
          // Stryker disable ArrowFunction
          export const isFree = (total) => total > 100;
          --- test/a.test.x
          it('is not free', () => assert.equal(a.isFree(20), false));`,
        );
        const run = spawnSync(node, [CLI, 'gaps', '--no-witnesses', '--verify', '--workers', '1'], {
          cwd: project.root,
          encoding: 'utf8',
        });
        assert.match(run.stdout, /Verified 2 verdicts .* 0 disagreements/, run.stderr + run.stdout);
        assert.match(run.stdout, /1 detected, 1 survived[^]*not-infected/);
        assertNoFreshRuns(run);
      });
  });
