import { mkdir, rm, writeFile } from 'node:fs/promises';
import { context } from 'esbuild';
import { require } from 'tsx/cjs/api';

const watch = process.argv.includes('--watch');

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  sourcemap: 'linked',
  // Some packages' UMD builds hide their imports from the bundler.
  mainFields: ['module', 'main'],
  logLevel: watch ? 'info' : 'warning',
};

const builds = [
  {
    ...common,
    format: 'cjs',
    external: ['vscode'],
    entryPoints: {
      extension: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      cli: 'server/src/cli/main.ts',
      'syntax-worker': 'server/src/workspace/syntax-worker.ts',
    },
  },
];

if (process.argv.includes('--clean')) await rm('dist', { recursive: true, force: true });

const { configJsonSchema } = require('./server/src/source/config-schema.ts', import.meta.url);
await mkdir('dist', { recursive: true });
await writeFile('dist/ts-oracle.schema.json', JSON.stringify(configJsonSchema(), null, 2));

const contexts = await Promise.all(builds.map((options) => context(options)));
await Promise.all(
  contexts.map((build) => (watch ? build.watch() : build.rebuild().finally(() => build.dispose()))),
);
