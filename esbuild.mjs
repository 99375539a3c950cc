import { createHash } from 'node:crypto';
import { copyFile, cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { context } from 'esbuild';
import { require } from 'tsx/cjs/api';
import { noticesFor } from './client/notices.mjs';

const watch = process.argv.includes('--watch');

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  sourcemap: 'linked',
  metafile: true,
  // Keeps the package under 5 MB. Names stay, so that a stack can still be read.
  minifyWhitespace: !watch,
  minifySyntax: !watch,
  lineLimit: 500,
  // Its UMD build hides its imports from the bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: watch ? 'info' : 'warning',
};

/** What is imported on demand stays in a bundle of its own, so that nothing else pays for reading it. */
const ON_DEMAND = {
  connection: 'client/src/lsp/connection.ts',
  commands: 'server/src/cli/main.ts',
  'type-actions': 'server/src/cli/types/actions.ts',
  lsp: 'server/src/lsp/index.ts',
  mcp: 'server/src/mcp/index.ts',
  asp: 'server/src/asp/index.ts',
  'tree-sitter': 'server/src/checks/tree-sitter/parser.ts',
  protobuf: 'server/src/checks/languages/protobuf/parser.ts',
};

const loadOnDemand = {
  name: 'load-on-demand',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path, kind, resolveDir }) => {
      const isTarget = (file) => resolve(file.replace(/(?:\/index)?\.ts$/, '')) === resolve(resolveDir, path);
      const name = Object.keys(ON_DEMAND).find((key) => isTarget(ON_DEMAND[key]));
      return /^(?:dynamic-import|require-call)$/.test(kind) && name
        ? { path: name, namespace: 'bundle' }
        : undefined;
    });
    // Through `require`, as `import()` would first scan the whole bundle for its exports.
    build.onResolve({ filter: /./, namespace: 'bundle' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'bundle' }, ({ path }) => ({
      contents: `module.exports = require('./${path}.js');`,
    }));
  },
};

/** `require.resolve` of a package's WebAssembly finds a copy beside the bundle. */
const wasmFiles = new Set();
const copyWasm = {
  name: 'copy-wasm',
  setup(build) {
    build.onResolve({ filter: /\.wasm$/ }, ({ path }) => {
      const file = fileURLToPath(import.meta.resolve(path));
      wasmFiles.add(file);
      return { path: `./${basename(file)}`, external: true };
    });
  },
};

/** A runner's `worker.entry.ts` becomes `<its folder>-worker.js`, and its `reporter.esm-entry.ts` an `.mjs` file. */
async function runnerEntries(suffix) {
  const runners = 'server/src/gaps/runners';
  const files = (await readdir(runners, { recursive: true })).filter((file) => file.endsWith(suffix));
  return Object.fromEntries(
    files.map((file) => [`${file.split(sep)[0]}-${basename(file, suffix)}`, join(runners, file)]),
  );
}

const builds = [
  {
    ...common,
    format: 'cjs',
    external: ['vscode'],
    plugins: [loadOnDemand, copyWasm],
    // Bundled ES modules pass this to `createRequire`, which takes a path as well.
    define: { 'import.meta.url': '__filename' },
    entryPoints: {
      extension: 'client/src/extension.ts',
      ...ON_DEMAND,
      server: 'server/src/lsp/main.ts',
      cli: 'server/src/cli/launch.ts',
      'syntax-worker': 'server/src/workspace/threads/syntax-worker.ts',
      'report-worker': 'server/src/workspace/results/report-worker.ts',
      'check-worker': 'server/src/workspace/threads/check-worker.ts',
      'compiler-worker': 'server/src/workspace/threads/compiler-worker.ts',
      'kill-on-exit-watcher': 'server/src/workspace/threads/kill-on-exit-watcher.ts',
      'crash-cleanup': 'server/src/gaps/confine/crash-cleanup-entry.ts',
      // These run inside the project's own processes.
      preload: 'server/src/gaps/probe/node/preload.ts',
      'sandbox-entry': 'server/src/gaps/confine/sandbox-entry.ts',
      ...(await runnerEntries('.entry.ts')),
    },
  },
  // These pass through the project's `require` hooks, and the package `esm` knows no `node:` before a name.
  {
    ...common,
    format: 'cjs',
    supported: { 'node-colon-prefix-require': false },
    entryPoints: await runnerEntries('.plain-entry.ts'),
  },
  {
    ...common,
    format: 'esm',
    sourcemap: false,
    outExtension: { '.js': '.mjs' },
    define: { __dirname: 'import.meta.dirname' },
    entryPoints: {
      // As CommonJS, it would pass through the project's `require` hooks, which may not know its syntax.
      'module-hooks': 'server/src/gaps/probe/node/modules/module-hooks.ts',
      assert: 'server/src/gaps/probe/node/capture/assert-module.ts',
      'assert-strict': 'server/src/gaps/probe/node/capture/assert-strict-module.ts',
      ...(await runnerEntries('.esm-entry.ts')),
    },
  },
  // These run in a browser's page.
  {
    ...common,
    platform: 'browser',
    target: 'es2023',
    format: 'iife',
    sourcemap: false,
    entryPoints: await runnerEntries('.page-entry.ts'),
  },
];

if (process.argv.includes('--clean')) await rm('dist', { recursive: true, force: true });

const { configJsonSchema } = require('./server/src/checks/config.ts', import.meta.url);
await mkdir('dist', { recursive: true });
await writeFile('dist/ts-oracle.schema.json', JSON.stringify(configJsonSchema(), null, 2));

// What index.html is put together from.
const viewer = fileURLToPath(import.meta.resolve('mutation-testing-elements/mutation-test-elements.js'));
await copyFile(viewer, 'dist/report-viewer.js');
for (const name of ['report-page.js', 'report-page.css'])
  await copyFile(`server/src/gaps/report/assets/${name}`, `dist/${name}`);
await cp('client/src/health/assets', 'dist/health', { recursive: true });

const contexts = await Promise.all(builds.map((options) => context(options)));
const built = await Promise.all(
  contexts.map((build) =>
    watch ? build.watch().then(() => build.rebuild()) : build.rebuild().finally(() => build.dispose()),
  ),
);

for (const file of wasmFiles) await copyFile(file, `dist/${basename(file)}`);

const outputs = built.flatMap((result) => Object.values(result?.metafile.outputs ?? {}));
const bundled = outputs.flatMap(({ inputs }) =>
  Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
);
await writeFile(
  'dist/third-party-licences.txt',
  await noticesFor([...bundled, ...[viewer, ...wasmFiles].map((file) => file.replaceAll('\\', '/'))]),
);

// Cached verdicts are those of one build: an install from git can bring new code under the same version.
const build = createHash('sha256').update(watch ? String(Date.now()) : '');
for (const name of (await readdir('dist')).toSorted())
  if (/\.(?:m?js|wasm)$/.test(name)) build.update(await readFile(`dist/${name}`));
await writeFile('dist/build.json', JSON.stringify(build.digest('hex')));
