import assert from 'node:assert/strict';
import { textOnDisk } from '../../src/types/disk';
import { CompilerFiles } from '../../src/types/compiler-files';
import { Project } from '../support/project';

describe('the files that a compiler sees', () => {
  const UNCHANGED = { edited: [], mayResolveAnew: false };

  function start() {
    const project = new Project({ 'src/a.ts': 'one' }, { vitest: null });
    const files = new CompilerFiles(textOnDisk);
    const file = project.path('src/a.ts');
    files.list(project.path('src'));
    files.kindOf(file);
    const overlay = (text?: string | null) => files.refresh(new Map([[file, text]]));
    return { project, files, file, overlay, first: files.versionOf(file) };
  }

  it('move a version only when the content moves, and never back', () => {
    const { project, files, file, overlay, first } = start();
    project.write({ 'src/a.ts': 'one', 'src/build.log': '', 'src/.a.ts.swp': '' });
    assert.deepEqual(
      [overlay('one'), overlay(undefined), files.versionOf(file)],
      [UNCHANGED, UNCHANGED, first],
    );
    assert.deepEqual(overlay('two'), { edited: [file], mayResolveAnew: false });
    const second = files.versionOf(file);
    overlay(undefined);
    assert.equal(new Set([first, second, files.versionOf(file)]).size, 3);
  });

  it('notice every one of many quick writes of one size', () => {
    const { project, files, file } = start();
    for (let count = 100; count < 200; count++) {
      project.write({ 'src/a.ts': String(count) });
      assert.deepEqual([files.refresh(new Map()).edited, files.read(file)], [[file], String(count)]);
    }
  });

  it('take an overlay for a deleted file', () => {
    const { project, files, file, overlay } = start();
    assert.equal(overlay(null).mayResolveAnew, true);
    assert.deepEqual(
      [files.kindOf(file), files.read(file), files.list(project.path('src')).files],
      [undefined, undefined, []],
    );
  });
});
