import { rm } from 'node:fs/promises';
import { context } from 'esbuild';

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
      cli: 'server/src/cli/main.ts',
      'syntax-worker': 'server/src/workspace/syntax-worker.ts',
    },
  },
];

await rm('dist', { recursive: true, force: true });
const contexts = await Promise.all(builds.map((options) => context(options)));
await Promise.all(
  contexts.map((build) => (watch ? build.watch() : build.rebuild().finally(() => build.dispose()))),
);
