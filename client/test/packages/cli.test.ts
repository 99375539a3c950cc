import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { NODE_EXTRA_CA_CERTS, Project, REPOSITORY } from '../../../server/test/support/project';

const env = {
  // What npm tells its scripts would point the inner installs at this repository.
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:config_local_prefix|package_|lifecycle_)/.test(name),
    ),
  ),
  NODE_EXTRA_CA_CERTS,
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
};
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });

const MANAGERS = { npm: 'npm', pnpm: path.join(REPOSITORY, 'node_modules/.bin/pnpm') };

const SOURCES = {
  'npm pack'() {
    const { root } = new Project({}, { vitest: null });
    run(REPOSITORY, 'npm', 'pack', '--pack-destination', root);
    return path.join(
      root,
      readdirSync(root).find((name) => name.endsWith('.tgz'))!,
    );
  },
  /** Of the files as they are, committed or not. */
  'a git URL'() {
    const clone = new Project({}, { vitest: null });
    clone.git('--work-tree', REPOSITORY, 'add', '--all');
    clone.git('checkout-index', '--all', '--force');
    clone.commit();
    return `git+${pathToFileURL(clone.root).href}#${clone.git('rev-parse', 'HEAD').trim()}`;
  },
};

describe('the command line, installed elsewhere', () => {
  for (const [from, make] of Object.entries(SOURCES)) {
    let source: string;
    for (const [name, manager] of Object.entries(MANAGERS)) {
      it(`finds gaps and checks a change, from ${from} under ${name}`, () => {
        source ??= make();
        const project = new Project(
          `
          --- package.json
          { "type": "module", "scripts": { "test": "vitest run" } }
          --- pnpm-workspace.yaml
          onlyBuiltDependencies: ${JSON.stringify(source.startsWith('git+') ? [`ts-oracle@${source}`] : [])}
          --- src/age.ts
          export const isAdult = (age: number): boolean => age >= 18;
          --- test/age.test.ts
          import { expect, it } from 'vitest';
          import { isAdult } from '../src/age';
          it('knows adults', () => expect([30, 3].map(isAdult)).toEqual([true, false]));
          `,
          { vitest: null },
        );
        run(project.root, manager, 'install', '--save-dev', source, 'vitest@~4.1');
        project.commit();
        const oracle = (...args: string[]) =>
          run(project.root, project.path('node_modules/.bin/ts-oracle'), ...args);

        assert.match(oracle('gaps'), /add a test where age equals 18/);
        project.write({ 'src/any.ts': 'export const loose: any = 1;\n' });
        assert.throws(() => oracle('check'), { status: 1, stdout: /unsafe\/any/ });
        assert.match(project.read('node_modules/ts-oracle/dist/third-party-licences.txt'), /^commander /m);
      });
    }
  }
});
