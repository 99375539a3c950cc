import path from 'node:path';
import { installedOnDemand } from './on-demand';
import { Project } from './project';

const VERSIONS: Record<string, { tools: string; typescript: string; vitest: string }> = {
  21: { tools: '21.2.31', typescript: '5.9.3', vitest: '4.1.12' },
  22: { tools: '22.3.2', typescript: '6.0.3', vitest: '5.1.2' },
};

function packagesOf(version: string): Record<string, string> {
  const { tools, typescript, vitest } = VERSIONS[version];
  const framework = ['common', 'compiler', 'compiler-cli', 'core', 'platform-browser'];
  return {
    ...Object.fromEntries(framework.map((name) => [`@angular/${name}`, version])),
    '@angular/build': tools,
    '@angular/cli': tools,
    jsdom: '26',
    rxjs: '7',
    tslib: '2',
    typescript,
    vitest,
  };
}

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
  const packages = packagesOf(version);
  const folder = installedOnDemand(Object.entries(packages).map((pair) => pair.join('@')));
  for (const name of Object.keys(packages))
    project.link(`node_modules/${name}`, path.join(folder, 'node_modules', name));
  project.link('node_modules/.bin/ng', project.path('node_modules/@angular/cli/bin/ng.js'));
  project.commit();
  return project;
}
