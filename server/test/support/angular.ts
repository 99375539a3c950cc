import { existsSync } from 'node:fs';
import path from 'node:path';
import { Project, REPOSITORY } from './project';

export const ANGULAR_PACKAGES = [
  ...['build', 'cli', 'common', 'compiler', 'compiler-cli', 'core', 'platform-browser'].map(
    (name) => `@angular/${name}`,
  ),
  ...'jsdom rxjs tslib typescript vitest'.split(' '),
];

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    skipLibCheck: true,
    isolatedModules: true,
    experimentalDecorators: true,
    importHelpers: true,
    target: 'ES2022',
    module: 'preserve',
    types: ['vitest/globals'],
  },
  include: ['src/**/*.spec.ts'],
};

/** `angular.json`, with one application for each of these `test` targets. */
export function workspaceWith(tests: Record<string, object>) {
  const build = {
    builder: '@angular/build:application',
    options: { browser: 'src/main.ts', tsConfig: 'tsconfig.json' },
    configurations: { development: { optimization: false } },
  };
  const projects = Object.entries(tests).map(([name, test]) => [
    name,
    { projectType: 'application', root: '', sourceRoot: 'src', architect: { build, test } },
  ]);
  return JSON.stringify({ version: 1, projects: Object.fromEntries(projects) });
}

/** An application as `ng new` sets it up, as far as `ng test` needs it. */
export function angularProject(fixture: string, version: string) {
  const project = new Project(fixture, { vitest: null });
  project.write({
    'package.json': '{ "scripts": { "test": "ng test" } }',
    'angular.json': workspaceWith({ app: { builder: '@angular/build:unit-test' } }),
    'tsconfig.json': JSON.stringify(TSCONFIG),
  });
  const folders = [path.join(__dirname, '..', 'toolchains', `angular-${version}`), REPOSITORY];
  for (const name of ANGULAR_PACKAGES) {
    const homes = folders.map((folder) => path.join(folder, 'node_modules', name));
    project.link(
      `node_modules/${name}`,
      homes.find((home) => existsSync(home))!,
    );
  }
  project.link('node_modules/.bin/ng', project.path('node_modules/@angular/cli/bin/ng.js'));
  project.commit();
  return project;
}
