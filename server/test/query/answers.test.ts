import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { ageTest, AT_THE_BOUNDARY, ReviewedProject } from '../support/health';
import { Project } from '../support/project';
import { asked } from '../support/query';

const CART = `export type Sku = string & { readonly __brand: 'Sku' };
/** Adds up. */
export function total(prices: number[]) {
  return prices.length > 0 ? prices.reduce((sum, price) => sum + price) : 0;
}
export function pick(key: string): string;
export function pick(key: number): number;
export function pick(key: any) {
  return key;
}
export default class Cart {
  #secret = 1;
  private hidden = 2;
  add(sku: Sku) {
    return [sku, this.#secret, this.hidden].length;
  }
}
`;

function commitAt(project: Project, date: string) {
  project.git('add', '.');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', [...identity, 'commit', '--quiet', '--no-gpg-sign', '-m', date], {
    cwd: project.root,
    env: { ...process.env, GIT_COMMITTER_DATE: date },
  });
}

function shop(typescript?: string) {
  const project = new ReviewedProject(
    {
      'src/cart.ts': CART,
      'src/a, b.ts': "import { total as sum } from './cart';\nexport const free = () => sum([]);\n",
      'src/index.ts': "export { pick } from './cart';\n",
      'README.md': '# Shop\n',
    },
    typescript,
  );
  project.git('update-ref', '-d', 'HEAD');
  commitAt(project, '2020-03-01T23:30:00Z');
  project.git('tag', 'v1');
  project.write({
    'src/cart.ts': CART.replace(': 0;', ': null;'),
    'src/new.ts': 'export const n: string = 1;\n',
  });
  commitAt(project, '2020-03-05T12:00:00Z');
  return project;
}

describe('the answer to a query', () => {
  let project: ReviewedProject;
  before(() => (project = shop()));
  const objectOf = async (query: string) => (await asked(project, query)).object;

  for (const version of ['5.9', '7.1']) {
    it(`has the types of TypeScript ${version} at a tag and now, with no checkout`, async () => {
      const own = version === '7.1' ? project : shop(version);
      const [then, now, overloaded, type, inferred] = await Promise.all(
        [
          'src/cart.ts#total, types, v1',
          'src/cart.ts#total, types, now',
          'src/index.ts#pick, types, now',
          'src/cart.ts#Cart, types, now',
          '"src/a, b.ts#free", types, v1',
        ].map(async (query) => (await asked(own, `${query} AS signature`)).object),
      );
      assert.deepEqual(
        [then.signature, then.line, then.documentation],
        ['function total(prices: number[]): number', 3, 'Adds up.'],
      );
      assert.deepEqual(
        [now.signature, inferred.signature],
        ['function total(prices: number[]): number | null', 'const free: () => number'],
      );
      assert.deepEqual(overloaded.overloads, ['(key: string): string', '(key: number): number']);
      assert.deepEqual(
        [type.signature, type.members],
        ['class Cart', [{ name: 'add', type: '(sku: Sku) => number' }]],
      );
      assert.deepEqual([then.compiler.slice(0, 3), own.git('status', '--porcelain')], [version, '']);
    });
  }

  it('has the exports, brands and diagnostics of a file or a folder', async () => {
    const { exports } = await objectOf('src/cart.ts, types, v1 AS exports');
    assert.deepEqual(
      exports.map(({ name }: { name: string }) => name),
      ['default', 'pick', 'Sku', 'total'],
    );
    assert.deepEqual((await objectOf('src, types, v1 AS brands')).brands, [
      { path: 'src/cart.ts', name: 'Sku', base: 'string', heuristic: false },
    ]);
    assert.equal((await objectOf('src, types, v1 AS diagnostics')).diagnosticCount, 0);
    const [error] = (await objectOf('src, types, now AS diagnostics')).diagnostics;
    assert.deepEqual([error.path, error.code], ['src/new.ts', 2322]);
  });

  it('has the findings and metrics of a symbol, and finds a finding by the fingerprint that check prints', async () => {
    const [{ fingerprint }] = JSON.parse((await project.run('check', '--all', '--json')).stdout).findings;
    const counts = await Promise.all(
      ['src/cart.ts#pick', 'src/cart.ts#total', fingerprint].map((ref) =>
        objectOf(`${ref}, checks, v1 AS findings`),
      ),
    );
    assert.deepEqual(
      counts.map(({ findingCount }) => findingCount),
      [1, 0, 1],
    );
    const { lines, functions } = await objectOf('src/cart.ts#total, checks, now AS metrics');
    assert.deepEqual([lines, functions[0].name, functions[0].cyclomatic], [3, 'total', 2]);
    assert.equal((await objectOf(`${fingerprint}, types, now AS signature`)).name, 'pick');
  });

  it('has the importers of a file, and of a symbol under whichever name', async () => {
    const importersOf = async (ref: string) =>
      (await objectOf(`${ref}, graph, v1 AS importers`)).importers.map(({ path }: { path: string }) => path);
    assert.deepEqual(
      await Promise.all(
        ['src/cart.ts', 'src/cart.ts#total', 'src/cart.ts#pick', 'src/cart.ts#add', 'src'].map(importersOf),
      ),
      [['src/a, b.ts', 'src/index.ts'], ['src/a, b.ts'], ['src/index.ts'], [], ['test/age.test.ts']],
    );
    assert.equal((await objectOf('src/index.ts, graph, now AS imports')).imports[0].target, 'src/cart.ts');
  });

  it('pins a tag, a date and a ref as it was found, and takes its own address for a query', async () => {
    const commit = project.git('rev-parse', 'v1').trim();
    const times = ['v1', 'HEAD~1', '2020-03-01', '2020-03-05T12:30+01:00'];
    for (const { address } of await Promise.all(
      times.map((time) => asked(project, `.\\src//cart.ts#add,checks,${time} AS metrics`)),
    ))
      assert.equal(address, `src/cart.ts#Cart.add, checks, ${commit} AS metrics`);
    const now = await asked(project, 'src, graph, now AS summary');
    const again = await asked(project, now.address);
    assert.deepEqual([again.address, again.object, again.projection], [now.address, now.object, 'resolved']);
  });

  const fallbacks: [query: string, projection: string, ...warnings: string[]][] = [
    [', types, now AS signature', 'null-shaped'],
    ['src/new.ts, types, v1 AS exports', 'seed'],
    ['src/cart.ts#prices, types, now AS signature', 'seed'],
    ['../project/src/cart.ts, checks, now AS metrics', 'seed'],
    ['-x, checks, now AS metrics', 'seed'],
    ['-V, checks, now AS metrics', 'seed'],
    ['--root=x, checks, now AS metrics', 'seed'],
    ['src/cart.ts, health, now AS verdict', 'policy'],
    ['src/cart.ts, types, now AS signature', 'policy'],
    ['README.md, graph, now AS imports', 'policy'],
    ['src, graph, 2020-02-29 AS imports', 'unanchored'],
    ['src, graph, 2021-02-30 AS imports', 'unanchored'],
    ['src, graph, --all AS imports', 'unanchored'],
    ['nope, colour, never AS shape', 'seed', 'policy', 'unanchored', 'pre-schema'],
  ];
  for (const [query, ...expected] of fallbacks) {
    it(`is ${expected[0]}, and holds nothing that looks measured, for ${query}`, async () => {
      const { projection, warnings, object } = await asked(project, query);
      const { absent, ...fields } = object;
      assert.deepEqual([projection, ...warnings.map((warning) => warning.split(':')[0])], expected);
      assert.deepEqual(
        [typeof absent, Object.values(fields).filter((value) => value !== null)],
        ['string', []],
      );
    });
  }

  it("is today's for a date to come, and the summary for a schema that is not defined", async () => {
    const [summary, future, loose] = await Promise.all(
      ['now AS summary', '2999-01-01 AS shape', 'now AS shape'].map((rest) =>
        asked(project, `src, graph, ${rest}`),
      ),
    );
    assert.deepEqual(
      [future.projection, future.warnings.length, future.object],
      ['future', 1, summary.object],
    );
    assert.deepEqual([loose.projection, loose.warnings, loose.object], ['pre-schema', [], summary.object]);
  });

  it('is refused only outside the grammar', async () => {
    const { code, stderr } = await project.run('ask', 'src, graph AS imports');
    assert.deepEqual(
      [code, stderr.split('\n')[0]],
      [2, 'At character 12 of the query: Expected "," after the domain.'],
    );
  });

  it('comes without git, a compiler or a valid config, and never through a link', async () => {
    const bare = new Project(
      {
        'a.ts': 'export const a = 1;\n',
        'ts-oracle.json': '{ "nope": 1 }',
        '../outside.ts': 'export const secret = 1;\n',
      },
      { vitest: null },
    );
    bare.delete('.git');
    bare.link('link.ts', bare.path('../outside.ts'));
    const answers = await Promise.all(
      ['a.ts#a, types, now', 'a.ts#a, types, HEAD', 'link.ts#secret, types, now'].map((query) =>
        asked(bare, `${query} AS signature`),
      ),
    );
    assert.deepEqual(
      answers.map(({ projection, object, warnings }) => [
        projection,
        object.signature,
        warnings[0].slice(0, 7),
      ]),
      [
        ['resolved', null, 'config:'],
        ['unanchored', null, 'config:'],
        ['seed', null, 'config:'],
      ],
    );
  });
});

describe('the answer about what was recorded', () => {
  it('runs no test, is revised by a run or a review, and stays when the code and its results move on', async () => {
    const project = new ReviewedProject();
    project.git('tag', 'v1');
    const atTag = () =>
      Promise.all(
        ['src/age.ts, gaps, v1 AS survivors', '., health, v1 AS verdict'].map((query) =>
          asked(project, query),
        ),
      );
    const [none, unreviewed] = await atTag();
    assert.deepEqual(
      [none.projection, none.object.survivors, unreviewed.object.verdict, project.has('.ts-oracle/gaps')],
      ['resolved', null, null, false],
    );

    await project.run('gaps');
    await project.review();
    project.write({ 'test/age.test.ts': ageTest(AT_THE_BOUNDARY) });
    const [gaps, health] = await atTag();
    const [survivor] = gaps.object.survivors;
    assert.deepEqual(
      [survivor.change, survivor.class, gaps.versions.revision, health.object.verdict],
      ['>= → >', 'not-infected', 2, 'attention'],
    );
    assert.equal((await asked(project, 'src/age.ts, gaps, now AS survivors')).object.survivors, null);

    await project.run('gaps');
    assert.deepEqual((await asked(project, `${survivor.id}, gaps, now AS summary`)).object.statuses, {
      Killed: 1,
    });
    assert.deepEqual(await atTag(), [gaps, health]);
    assert.deepEqual(JSON.parse((await project.run('ledger', 'show', none.id)).stdout), none);
    const { stderr } = await project.run('ledger', 'show', none.id.slice(0, 12));
    assert.ok(stderr.includes(none.id) && stderr.includes(gaps.id), stderr);
  });

  it('names the functions that a run on part of a file left out', async () => {
    const project = new ReviewedProject();
    const more = 'export class Age { next(age: number) { return age + 1; } }\n';
    project.write({ 'src/age.ts': project.read('src/age.ts') + more });
    await project.run('gaps', 'src/age.ts#isAdult');
    const leftOutOf = async (ref: string) =>
      (await asked(project, `${ref}, gaps, now AS survivors`)).object.notRecorded;
    assert.deepEqual(await leftOutOf('src/age.ts'), ['src/age.ts#Age.next']);
    assert.deepEqual(await leftOutOf('src/age.ts#isAdult'), []);
  });
});
