import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { Editor, eventually } from './editor';
import { BEFORE_ITS_WITNESS, SIZES, SOURCE } from './sizes';

/** It waits for the file `go`, and then closes the gap of `isLarge`. */
const FAR_TEST = `import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { isLarge } from '../src/size';

it('is not large at the limit', { timeout: 120_000 }, async () => {
  while (!existsSync('../go')) await new Promise((wake) => setTimeout(wake, 20));
  expect(isLarge(100)).toBe(false);
});
`;

describe('language server: a survivor of the nearest tests', () => {
  it('has a provisional lens until the other tests have run, and is in no report', async () => {
    const project = new Project({ ...SIZES, 'test/far.test.ts': FAR_TEST });
    const uri = project.uri('src/size.ts');
    const editor = await Editor.start([project.uri()]);
    try {
      await editor.open(uri, SOURCE);
      const run = editor.click(uri, 'function isLarge');
      await eventually(async () =>
        assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [
          `provisional · ${BEFORE_ITS_WITNESS}`,
        ]),
      );
      await eventually(() =>
        assert.match(
          editor.problems(uri)[0]?.message ?? '',
          /^Provisional \(other tests or the compiler may still detect it\): /,
        ),
      );
      assert.equal(project.has('.ts-oracle/gaps/results.json'), false);
      project.write({ '../go': '' });
      assert.match((await run).summary!, /no gaps/);
      assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), []);
    } finally {
      await editor.stop();
    }
  });
});
