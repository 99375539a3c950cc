import assert from 'node:assert/strict';
import { planFile } from '../../src/gaps';
import { Project } from '../support/project';

describe("Stryker's comments", () => {
  const ignored = (text: string) =>
    planFile({ file: 'a.ts', text, parts: [{}], firstSwitch: 0 }).mutants.flatMap((planned) =>
      'verdict' in planned ? `${planned.mutant.label}: ${planned.verdict.reason}` : [],
    );

  for (const lineEnd of ['\n', '\r\n']) {
    it(`cover the named mutators on the next line of code, with ${JSON.stringify(lineEnd)}`, () => {
      const lines = [
        "a = 'a';",
        '// Stryker disable next-line stringLiteral, Unknown: a label',
        '// More',
        '',
        "b = 'b' || true;",
        "c = 'c';",
      ];
      assert.deepEqual(ignored(lines.join(lineEnd)), ["'b' → '': a label"]);
    });
  }

  it('cover all that follows, until it is restored', () => {
    const text = `
      a = 'a';
      // Stryker disable all
      b = 'b';
      // Stryker restore next-line all
      c = 'c';
      /* Stryker restore StringLiteral */
      d = ['d'];`;
    assert.deepEqual(
      ignored(text),
      ["'b' → ''", "['d'] → []"].map((label) => `${label}: Disabled by a Stryker comment.`),
    );
  });
});

describe("the doctor, on Stryker's config", () => {
  const doctor = async (files: Record<string, string>) => {
    const project = new Project({ 'src/a.ts': 'a;', 'src/old/b.ts': 'b;', 'tools/c.ts': 'c;', ...files });
    return { project, ...(await project.run('doctor')) };
  };

  it('gives a config that selects the same files, and then stops offering it', async () => {
    const { project, stdout } = await doctor({
      'stryker.conf.json':
        '\uFEFF{\r\n"mutate": ["src/**/*.ts", "!src/old/**", "tools/c.ts:1:2-3:4"] } // end',
    });
    assert.match(stdout, /ranges as targets: tools\/c\.ts:1-3/);
    project.write({ 'ts-oracle.json': /\{.*\}/.exec(stdout)![0] });
    const after = (await project.run('doctor')).stdout;
    assert.match(after, /Files +1 source/);
    assert.doesNotMatch(after, /Stryker/);
  });

  it('reads a module without running it, and says when it cannot', async () => {
    const module = (mutate: string) => ({
      'stryker.config.mjs': `throw 1; export default { mutate: ${mutate} };`,
    });
    assert.match((await doctor(module("['src/*.ts']"))).stdout, /\{"gaps":\{"include":\["src\/\*\.ts"\]\}\}/);
    assert.match((await doctor(module('[...globs]'))).stdout, /is not a plain list/);
  });
});
