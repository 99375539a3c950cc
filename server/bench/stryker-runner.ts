import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Diagnosis } from '../src/gaps';

/** Stryker's plugin for the runner that the project uses. For any other, such as node:test, its command runner. */
export function strykerRunnerFor(project: string, cli: string, packages: string): object {
  const found = execFileSync(process.execPath, [cli, 'doctor', '--json'], { cwd: project, encoding: 'utf8' });
  const { runners }: Diagnosis = JSON.parse(found);
  const [runner] = runners;
  if (!runner || runners.length > 1) throw new Error('Name a project with one package that has tests.');
  const { name, commands } = runner;
  const plugins = (runnerName: string): string[] => [
    path.join(packages, `${runnerName}-runner`, 'dist', 'src', 'index.js'),
  ];
  if (name === 'react-scripts')
    return { testRunner: 'jest', plugins: plugins('jest'), jest: { projectType: 'create-react-app' } };
  if (name === 'jasmine')
    return { testRunner: name, plugins: plugins(name), jasmineConfigFile: 'spec/support/jasmine.json' };
  if (!['vitest', 'jest', 'mocha'].includes(name))
    return { testRunner: 'command', plugins: [], commandRunner: { command: commands.join(' && ') } };
  if (commands.length > 1)
    console.error(`The test script calls ${name} ${commands.length} times, but Stryker runs it only once.`);
  return { testRunner: name, plugins: plugins(name) };
}
