import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { filesIn, Project } from '../support/project';

export const fromToolchain = createRequire(
  path.join(__dirname, '..', 'toolchains', 'components', 'index.js'),
);

const SET_UPS = {
  vue: { plugin: '@vitejs/plugin-vue', imported: 'plugin' },
  svelte: { plugin: '@sveltejs/vite-plugin-svelte', imported: '{ svelte as plugin }' },
};

/** As each framework's guide sets up vitest. */
export function componentProject(framework: keyof typeof SET_UPS, fixture: string | Record<string, string>) {
  const { plugin, imported } = SET_UPS[framework];
  const project = new Project({
    'vitest.config.js': [
      `import ${imported} from '${plugin}';`,
      `export default { plugins: [plugin()], resolve: { conditions: ['browser'] }, test: { environment: 'jsdom' } };`,
    ].join('\n'),
    ...(typeof fixture === 'string' ? filesIn(fixture) : fixture),
  });
  for (const name of [framework, plugin, 'jsdom']) {
    const homes = fromToolchain.resolve.paths(name)!.map((folder) => path.join(folder, name));
    project.link(`node_modules/${name}`, homes.find(existsSync)!);
  }
  return project;
}
