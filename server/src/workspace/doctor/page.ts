// The doctor's report as a Markdown page: for each package, what works, what does not, and the fix.
import path from 'node:path';
import { otherLanguagesIn } from '../../checks';
import { isCodeFile, isCompilerConfig } from '../../files';
import { assignRunners, noRunner } from '../../gaps';
import { explain, Refusal } from '../../refusal';
import { code, fenced, inline } from '../../text';
import { readSubject, type Subject } from '../health/subject';
import { compilerOf } from './compiler-report';
import { examine, formatExamination } from './doctor';

/** Whether one feature works, and with what, or else why not. */
type Row = { feature: string } & ({ works: string } | { cause: string; fix: string });

export async function doctorPage(root: string, node: string): Promise<string> {
  const [found, subject] = await Promise.all([
    examine(root, node),
    readSubject(root, { node, signal: new AbortController().signal }),
  ]);
  const title = `# Doctor: ${inline(path.basename(root))}`;
  const hasScripts = subject.listed.some(isCodeFile);
  const others = otherLanguagesIn(subject.own)
    .filter((name) => found.checks.settings?.check.languages[name]?.value)
    .map((name) => name.replace(/^./, (initial) => initial.toUpperCase()));
  if (!hasScripts && others.length === 0)
    return `${title}\n\nThis folder has no TypeScript or JavaScript. Open the folder that holds your project's \`package.json\`.`;

  const manifests = subject.own.filter((file) => path.posix.basename(file) === 'package.json');
  const folders = hasScripts ? [...new Set(['.', ...manifests.map((file) => path.posix.dirname(file))])] : [];
  const packages = await Promise.all(folders.map((folder) => rowsOf(subject, folder)));
  const notInstalled = {
    feature: 'Gaps and types',
    cause: 'Its packages are not installed.',
    fix: `Run "${found.packageManager} install" there.`,
  };
  const told = new Set(packages.flat().map((row) => ('cause' in row ? row.cause : '')));
  const problems = found.problems.filter(({ cause }) => !told.has(cause));
  return [
    title,
    listOf([
      found.checks.inGit
        ? {
            feature: 'Checks',
            works: `changes are compared with the last commit${others.length > 0 ? `, ${hasScripts ? 'also ' : ''}in ${others.join(', ')}` : ''}`,
          }
        : {
            feature: 'Checks',
            cause: 'This is not a git repository, so there is no change to check.',
            fix: 'Run "git init".',
          },
      ...problems.map((problem) => ({ feature: 'Set-up', ...problem })),
    ]),
    ...folders.flatMap((folder, at) => [
      `## ${folder === '.' ? 'The root' : code(folder)}`,
      listOf(packages[at] ?? []),
    ]),
    ...subject.notInstalled.flatMap((folder) => [`## ${code(folder)}`, listOf([notInstalled])]),
    '## All settings',
    fenced('text', formatExamination(found)),
  ].join('\n\n');
}

async function rowsOf({ root, own, config }: Subject, folder: string): Promise<Row[]> {
  const manifest = path.posix.join(folder, 'package.json');
  const gaps = async (): Promise<Row> => {
    const [runner] = (await assignRunners(root, [manifest], config.gaps)).runners.keys();
    if (!runner) throw await noRunner(root, folder);
    return {
      feature: 'Gaps',
      works: `${inline(`${runner.name} ${runner.version}`)}, as ${runner.commands.map((command) => code(command)).join(' and ')}`,
    };
  };
  const tests = await gaps().catch((error: unknown): Row => {
    if (!(error instanceof Refusal)) throw error;
    return { feature: 'Gaps', ...explain(error) };
  });
  if (!own.some((file) => isCompilerConfig(file) && path.posix.dirname(file) === folder)) return [tests];
  const { version, problem } = compilerOf(path.join(root, folder));
  return [
    tests,
    {
      feature: 'Types',
      ...(problem ?? { works: `TypeScript ${inline(version ?? "through Yarn Plug'n'Play")}` }),
    },
  ];
}

function listOf(rows: Row[]): string {
  const lines = rows.map((row) =>
    'works' in row
      ? `- ✓ **${row.feature}:** ${row.works}`
      : `- ✗ **${row.feature}:** ${withCode(row.cause)}\n  - **Fix:** ${withCode(row.fix)}`,
  );
  return lines.join('\n');
}

/** A message has its commands in double quotes. */
function withCode(message: string): string {
  return inline(message.replaceAll(/"([^"`]+)"/g, '`$1`'));
}
