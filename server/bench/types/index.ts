// npm run bench -- types [PROJECT FILE [--memory]]
import { realpathSync } from 'node:fs';
import { cpus } from 'node:os';
import path from 'node:path';
import { benchEdits, benchMemory } from './project';
import { benchSample } from './sample';

export async function benchTypes([project, file, option]: string[]): Promise<void> {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
  if (project === undefined) return benchSample();
  if (file === undefined || ![undefined, '--memory'].includes(option)) {
    throw new Error('Name a project and the file to edit: npm run bench -- types [PROJECT FILE [--memory]]');
  }
  const root = realpathSync(path.resolve(process.env.INIT_CWD ?? '.', project));
  return option ? benchMemory(root, file) : benchEdits(root, file);
}
