import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { MutationTestResult } from 'mutation-testing-report-schema';
import { installPeer } from './install';
import { measure, type Cost } from './measure';
import { strykerRunnerFor } from './stryker-runner';

export interface Job {
  project: string;
  /** `FILE` or `FILE:FROM-TO`, which all tools read alike. */
  targets: string[];
  /** A folder for this run's files. */
  scratch: string;
  /** Stryker finds what it kept in `scratch` by itself. */
  isRepeat?: boolean;
}

export interface Outcome extends Cost {
  tool: string;
  mutants: number;
  /** Those that needed a test run. All tools get the unreached ones for nothing. */
  judged: number;
  pending: number;
}

const CLI = path.join(__dirname, '..', '..', 'dist', 'cli.js');
const WORKERS = '2';
const STRYKER_PARTS = ['core', 'vitest-runner', 'jest-runner', 'mocha-runner', 'jasmine-runner'];

export async function runOracle({ project, targets, scratch, isRepeat }: Job): Promise<Outcome> {
  const options = ['--workers', WORKERS, '--out', scratch, ...(isRepeat ? [] : ['--no-cache'])];
  const cost = await measure([CLI, 'gaps', '--no-witnesses', ...targets, ...options], project);
  return { ...cost, ...countMutants(readFileSync(path.join(scratch, 'results.json'), 'utf8')) };
}

/** Returns the line that counts the disagreements. */
export function verifyOracle({ project, targets, scratch }: Job): string {
  const args = ['gaps', '--no-witnesses', '--no-cache', '--verify', '--workers', WORKERS, '--out', scratch];
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args, ...targets], {
    cwd: project,
    encoding: 'utf8',
  });
  return /^Verified .*/m.exec(stdout)?.[0] ?? stderr;
}

export async function runStryker(job: Job): Promise<Outcome> {
  const report = path.join(job.scratch, 'stryker-report.json');
  const cost = await stryker(job, {
    reporters: ['json'],
    jsonReporter: { fileName: report },
    incremental: true,
    incrementalFile: path.join(job.scratch, 'stryker-incremental.json'),
  });
  return { ...cost, ...countMutants(readFileSync(report, 'utf8')) };
}

export function warmUpStryker(job: Job): Promise<Cost> {
  return stryker(job, { reporters: [], dryRunOnly: true });
}

export async function runFallow({ project, targets, scratch }: Job): Promise<Outcome> {
  const fallow = [path.join(installPeer('fallow', ['fallow@3']), 'fallow', 'bin', 'fallow'), 'mutation'];
  const report = path.join(scratch, 'fallow-report.json');
  const options = ['--concurrency', WORKERS, '--no-cache', '--allow-dirty', '--format', 'json', '-o', report];
  const cost = await measure([...fallow, ...targets, ...options], project);
  const exported = execFileSync(process.execPath, [...fallow, 'export', '--report', report], {
    cwd: project,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { ...cost, ...countMutants(exported) };
}

function stryker({ project, targets, scratch }: Job, options: object): Promise<Cost> {
  const wanted = [...STRYKER_PARTS.map((part) => `@stryker-mutator/${part}@10`), 'typescript@5'];
  const packages = path.join(installPeer('stryker', wanted), '@stryker-mutator');
  const config = {
    ...strykerRunnerFor(project, CLI, packages),
    mutate: targets,
    concurrency: Number(WORKERS),
    cleanTempDir: 'always',
    ...options,
  };
  const configFile = path.join(scratch, 'stryker.json');
  writeFileSync(configFile, JSON.stringify(config));
  return measure([path.join(packages, 'core', 'bin', 'stryker.js'), 'run', configFile], project);
}

function countMutants(report: string): Pick<Outcome, 'tool' | 'mutants' | 'judged' | 'pending'> {
  const { files, framework }: MutationTestResult = JSON.parse(report);
  const statuses = Object.values(files).flatMap(({ mutants }) => mutants.map(({ status }) => status));
  const judged = statuses.filter((status) =>
    ['Killed', 'Survived', 'Timeout', 'RuntimeError'].includes(status),
  );
  return {
    tool: `${framework?.name} ${framework?.version}`,
    mutants: statuses.length,
    judged: judged.length,
    pending: statuses.filter((status) => status === 'Pending').length,
  };
}
