import assert from 'node:assert/strict';
import { linkSync, renameSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { installStamp, isRecent, stampOf, statOf } from '../../src/files';
import { Disk } from '../../src/gaps/cache/disk';
import { Project } from '../support/project';

describe('a file stamp', () => {
  const projectWith = (files: Record<string, string>) => new Project(files, { vitest: null });
  const stampNow = (file: string) => stampOf(file, statOf(file));

  it('changes when a file is replaced by one of the same size and date', () => {
    const project = projectWith({ a: 'one', b: 'two' });
    const [a, b] = [project.path('a'), project.path('b')];
    for (const file of [a, b]) utimesSync(file, 1, 1);
    const before = stampNow(a);
    renameSync(b, a);
    assert.notEqual(stampNow(a), before);
  });

  it("stays when a package's file gets another hard link", () => {
    const project = projectWith({ 'node_modules/p/index.js': '' });
    const file = project.path('node_modules/p/index.js');
    const before = stampNow(file);
    linkSync(file, project.path('link.js'));
    assert.equal(stampNow(file), before);
  });

  it('is not trusted for two seconds where times are whole seconds', () => {
    const stats = statSync(__filename);
    const isRecentAt = (ctimeMs: number) => isRecent('a', Object.assign(stats, { ctimeMs }));
    const second = Math.floor(Date.now() / 1000) * 1000;
    assert.deepEqual([second, second - 100.5, second - 3000].map(isRecentAt), [true, false, false]);
  });

  it("of the install changes with a package manager's record", () => {
    const project = projectWith({ 'node_modules/.pnpm/lock.yaml': 'one', 'app/a.ts': '' });
    const before = installStamp(project.path('app'));
    project.write({ 'node_modules/.pnpm/lock.yaml': 'three' });
    assert.notEqual(installStamp(project.path('app')), before);
  });

  it('is stored for a huge file as earlier releases stored it', () => {
    const project = projectWith({ 'huge.bin': '' });
    truncateSync(project.path('huge.bin'), 33 * 2 ** 20);
    const { ctimeMs, mtimeMs, size } = statSync(project.path('huge.bin'));
    assert.equal(new Disk(project.root).digestOf('huge.bin'), `${ctimeMs} ${mtimeMs} ${size}`);
  });
});
