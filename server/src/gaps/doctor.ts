import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { CONFIG_FILE, loadConfig, parseConfig, type Config } from '../config';
import {
  isCodeFile,
  isOtherLanguageFile,
  isScriptFile,
  isTestFile,
  packageManagerOf,
  relativeTo,
} from '../files';
import { listProjectFiles } from '../git';
import { Refusal } from '../refusal';
import { workersFor } from './run/prepare';
import { assignRunners, noRunner } from './runners/detect';
import { nodeVersion } from './runners/process/node-version';
import { shellWord } from './runners/script/command-line';
import { defaultSources } from './plan/select';
import { readStrykerGlobs, type StrykerGlobs } from './plan/stryker-config';

/** What a run would find, worked out without running any of the project's code. */
export interface Diagnosis {
  root: string;
  config: string | null;
  node: { program: string; version: string | null };
  packageManager: string;
  workers: number;
  sourceFiles: number;
  testFiles: number;
  runners: {
    name: string;
    version: string;
    folder: string;
    steps: string[];
    commands: string[];
    sourceFiles: number;
  }[];
  /** The globs of a Stryker config. Only while the project has no TS Oracle config. */
  stryker?: StrykerGlobs;
  problems: { cause: string; fix: string }[];
}

/** A caller that has read the config passes it, and reports its problems itself. */
export async function diagnose(givenRoot: string, node: string, given?: Config): Promise<Diagnosis> {
  const root = await realpath(givenRoot);
  const problems: Diagnosis['problems'] = [];
  const report = (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
    problems.push({ cause: error.message, fix: error.fix });
  };
  const config = given ?? (await loadConfig(root).catch(report)) ?? parseConfig('');
  const listed = await listProjectFiles(root);
  const sources = defaultSources(listed, config);
  const assigned = await assignRunners(root, sources.length > 0 ? sources : ['index.js'], config.gaps).catch(
    report,
  );
  const needsNoRunner = !listed.some(isCodeFile) && listed.some(isOtherLanguageFile);
  if (assigned?.runners.size === 0 && !needsNoRunner) report(await noRunner(root));
  const version = await nodeVersion(node).catch(report);
  const hasConfig = existsSync(path.join(root, CONFIG_FILE));
  return {
    root,
    config: hasConfig ? CONFIG_FILE : null,
    node: { program: node, version: version ?? null },
    packageManager: packageManagerOf(root),
    workers: workersFor(config),
    sourceFiles: sources.length,
    testFiles: listed.filter((file) => isScriptFile(file) && isTestFile(file)).length,
    runners: [...(assigned?.runners ?? [])].map(([runner, files]) => ({
      name: runner.name,
      version: runner.version,
      folder: relativeTo(root, runner.folder) || '.',
      steps: runner.steps ?? [],
      commands: runner.commands,
      sourceFiles: Math.min(files.length, sources.length),
    })),
    stryker: hasConfig ? undefined : await readStrykerGlobs(root, listed),
    problems,
  };
}

export function formatDiagnosis(diagnosis: Diagnosis): string {
  const { node, runners } = diagnosis;
  const rows = [
    ['Root', diagnosis.root],
    ['Config', diagnosis.config ?? 'none; the defaults apply'],
    ['Node', `${node.version ?? 'not found'} (${node.program})`],
    ['Packages', diagnosis.packageManager],
    ['Files', `${diagnosis.sourceFiles} source, ${diagnosis.testFiles} test`],
    ['Workers', String(diagnosis.workers)],
    ...runners.flatMap(({ name, version, folder, steps, commands }) => [
      ['Runner', `${name} ${version}${folder === '.' ? '' : ` in ${folder}`}`],
      ...steps.map((step) => ['  may need', step]),
      ...commands.map((command) => ['  judged as', command]),
    ]),
    ...strykerRows(diagnosis),
  ];
  return rows.map(([name = '', value]) => `${name.padEnd(12)}${value}`).join('\n');
}

function strykerRows({ stryker }: Diagnosis): string[][] {
  if (!stryker) return [];
  const { file, config, targets } = stryker;
  if (!config)
    return [
      [
        'Stryker',
        `"mutate" in ${file} is not a plain list. Copy its globs to "gaps.include" in ${CONFIG_FILE}.`,
      ],
    ];
  return [
    ['Stryker', `to mutate what ${file} does, write this in ${CONFIG_FILE}:`],
    ['', JSON.stringify(config)],
    ...(targets.length > 0
      ? [['', `and give its ranges as targets: ${targets.map(shellWord).join(' ')}`]]
      : []),
  ];
}
