import { createRequire } from 'node:module';
import path from 'node:path';
import { Project, REPOSITORY } from './project';
import { Serve } from './serve';
import { describeVersion } from './versions';

/** The folder of each TypeScript under test. 7.1 is the repository's own; the others are npm workspaces. */
export const TYPESCRIPT = Object.fromEntries(
  ['5.0', '5.9', '6.0', '7.1'].map((version) => {
    const from =
      version === '7.1' ? REPOSITORY : path.join(__dirname, '..', 'toolchains', `typescript-${version}`);
    return [
      version,
      path.dirname(createRequire(path.join(from, 'index.js')).resolve('typescript/package.json')),
    ];
  }),
);

/** Without the DOM's types, which take most of a small project's time. */
export const OPTIONS = {
  strict: true,
  target: 'es2022',
  lib: ['es2022'],
  module: 'esnext',
  moduleResolution: 'bundler',
  types: [],
  skipLibCheck: true,
};

/** Minutes of work for any compiler: each line spells out 10,000 strings. */
export const ENDLESS = [
  'type D = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;',
  'type Spelled<N extends number> = Exclude<`${N}${D}${D}${D}${D}`, `${string}1`>;',
  ...Array.from({ length: 20_000 }, (_, n) => `export let v${n}: Spelled<${n}>;`),
].join('\n');

export function tsconfig(compilerOptions: object = {}, rest: object = {}) {
  return JSON.stringify({ compilerOptions: { ...OPTIONS, ...compilerOptions }, ...rest });
}

/** A project with a `tsconfig.json` and that TypeScript, or with none for `null`. */
export function typedProject(
  version: string | null,
  files: string | Record<string, string> = {},
  name?: string,
) {
  const project = new Project(files, { vitest: null, name });
  if (!project.has('tsconfig.json')) project.write({ 'tsconfig.json': tsconfig() });
  if (version) project.link('node_modules/typescript', TYPESCRIPT[version]);
  return project;
}

export interface Served {
  version: string;
  project: Project;
  serve: Serve;
}

/** Declares a suite for each TypeScript. Its tests share one project and one session. */
export function describeEachCompiler(
  title: string,
  files: string | Record<string, string>,
  body: (served: Served) => void,
) {
  for (const version of Object.keys(TYPESCRIPT)) {
    describeVersion(
      `${title}, on TypeScript ${version}`,
      { isMatrix: ['5.0', '6.0'].includes(version) },
      () => {
        const served = { version } as Served;
        before(() => {
          served.project = typedProject(version, files);
          served.serve = new Serve(served.project);
        });
        after(() => served.serve.close());
        body(served);
      },
    );
  }
}
