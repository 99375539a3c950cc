// Whichever runner a project uses, a warm test worker and a cache must give what a cold run would.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { Project } from '../support/project';
import {
  alsoOnNode22,
  describeEach,
  inMatrix,
  onlyOnNode22,
  projectFor,
  SETUPS,
  type Setup,
} from '../support/runners';
import { IS_NODE_22 } from '../support/versions';
import { watching } from '../support/watch';

const REPEATS: Setup[] = [
  { ...SETUPS.vitest, name: 'vitest 3', vitest: '3' },
  onlyOnNode22({ ...SETUPS.vitest, name: 'vitest 5', vitest: '5' }),
  SETUPS.tsJest,
  SETUPS.swcJest,
  SETUPS.tsNodeMocha,
  SETUPS.mocha,
  ...[SETUPS.babelJest, SETUPS.tsxMocha, SETUPS.nodeTest].map(alsoOnNode22),
  // Node 20 keeps no worker of node:test warm.
  ...[SETUPS.tsxNodeTest, SETUPS.strippedNodeTest].map(onlyOnNode22),
];

describeEach('a cache and warm test workers', [SETUPS.vitest, ...REPEATS.map(inMatrix)], (setup) => {
  it('follow a test, its helper, its data and the source, and hit on another machine', async () => {
    const notes = new Project({}, { vitest: null });
    const create = () =>
      projectFor(
        setup,
        `
        --- src/a.x
        // Stryker disable ArrowFunction
        export const isAdult = (age) => age >= 18;
        export const isSenior = (age) => age >= 65;
        export const isChild = (age) => age <= 12;
        --- support/ages.x
        export const senior = 70;
        --- support/child.txt
        3
        --- test/a.test.x
        import fs from 'node:fs';
        import { senior } from '../support/ages.x';
        it('knows ages', () => {
          fs.appendFileSync(${JSON.stringify(notes.path('pids'))}, process.pid + ' ');
          assert.equal(a.isAdult(30), true);
          assert.equal(a.isSenior(senior), true);
          assert.equal(a.isChild(Number(fs.readFileSync('support/child.txt'))), true);
        });`,
      ).onNewMachine();
    const project = create();
    const edits = [
      [`test/a.test.${setup.extension}`, '(30)', '(18)'],
      [`support/ages.${setup.extension}`, '70', '65'],
      ['support/child.txt', '3', '12'],
      [`src/a.${setup.extension}`, '>= 18', '>= 17'],
    ] as const;
    const edit = (one: Project, [file, from, to]: (typeof edits)[number]) =>
      one.write({ [file]: one.read(file).replace(from, to) });
    const open = (one: Project) =>
      one
        .stored()
        .filter(({ status, description }) => status === 'Survived' && /^[<>]= → [<>]$/.test(description))
        .map(({ symbol }) => symbol);

    // The search for witnesses serves other test texts, for which these runners need a new test worker.
    const flags = ['mocha', 'node:test'].includes(setup.runner) ? ['--no-witnesses'] : [];
    const watch = await watching(project, ...flags);
    const seen = [open(project)];
    const pids = () => notes.read('pids').trimEnd().split(' ');
    const firstPids = pids();
    try {
      for (const change of edits) {
        await watch.after(() => edit(project, change));
        seen.push(open(project));
      }
    } finally {
      await watch.stop();
    }
    assert.deepEqual(
      seen,
      [['isAdult', 'isSenior', 'isChild'], ['isSenior', 'isChild'], ['isChild'], [], ['isAdult']],
      watch.output.stderr,
    );
    if (setup.runner !== 'node:test' || IS_NODE_22)
      assert.ok(firstPids.includes(pids()[firstPids.length]), 'saving a test replaced the test worker');

    const elsewhere = create();
    for (const change of edits) edit(elsewhere, change);
    cpSync(project.path('.ts-oracle/cache'), elsewhere.path('.ts-oracle/cache'), { recursive: true });
    const { cached, mutants } = JSON.parse((await elsewhere.run('gaps', '--json')).stdout);
    const judged = mutants.filter(({ status }: { status: string }) => status !== 'Ignored');
    assert.deepEqual([cached, open(elsewhere)], [judged.length, ['isAdult']]);
  });
});
