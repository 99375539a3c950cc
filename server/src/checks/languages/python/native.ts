import { existsSync } from 'node:fs';
import path from 'node:path';
import { findProgram, findUp, programIn } from '../../../files';
import { readTextIfPresent } from '../../../text';
import type { NativeAnswer, NativeChecker, NativePlace, ProgramCall } from '../../native/native-checker';
import { failed, notInstalled, originalOf } from '../../native/tools';

interface Project extends NativePlace {
  folder: string;
  /** Where the programs of its virtual environment are, if it has one. */
  scripts: string[];
}

interface Tool {
  name: string;
  /** Each file that can configure it, with what that file must then hold. */
  configs: Record<string, RegExp>;
  find(project: Project): Pick<ProgramCall, 'program' | 'args'> | undefined;
  check(call: ProgramCall, project: Project, config: string): Promise<NativeAnswer>;
}

interface PyrightReport {
  generalDiagnostics: {
    file: string;
    severity: string;
    message: string;
    rule?: string;
    range?: Record<'start' | 'end', { line: number; character: number }>;
  }[];
}

/** Pyright's package on PyPI would look for a newer version, and mypy can be set to install stubs. */
const OFFLINE = { PYRIGHT_PYTHON_IGNORE_WARNINGS: '1', npm_config_offline: 'true', PIP_NO_INDEX: '1' };

const pyright: Tool = {
  name: 'pyright',
  configs: { 'pyrightconfig.json': /^/, 'pyproject.toml': /^\s*\[+tool\.pyright\b/m },
  find(project) {
    const script = path.join('node_modules', 'pyright', 'index.js');
    const owner = findUp(originalOf(project.folder, project), script);
    return owner
      ? { program: process.execPath, args: [path.join(owner, script)] }
      : installed('pyright', project);
  },
  async check(call, project) {
    const python = programIn('python', project.scripts);
    const args = [...call.args, '--outputjson', ...(python ? ['--pythonpath', python] : [])];
    const output = await project.run({ ...call, args });
    if (output.code !== 0 && output.code !== 1)
      throw failed('pyright', output, 'Make it run in the project.');
    const [json] = /^\{[^]*^\}/m.exec(output.stdout) ?? [];
    if (json === undefined) throw failed('pyright', output, 'Make it run in the project.');
    const { generalDiagnostics }: PyrightReport = JSON.parse(json);
    const diagnostics = generalDiagnostics.flatMap(({ file, severity, message, rule, range }) => {
      const [start, end] = [range?.start, range?.end].map((at) => ({
        line: (at?.line ?? 0) + 1,
        column: (at?.character ?? 0) + 1,
      }));
      const source = rule ? `pyright ${rule}` : 'pyright';
      const counting = { unit: 'utf-16', countsMark: true } as const;
      return start && severity !== 'information'
        ? {
            file,
            start,
            end,
            counting,
            isError: severity === 'error',
            source,
            message: message.split('\n', 1).join(),
          }
        : [];
    });
    return { diagnostics };
  },
};

const mypy: Tool = {
  name: 'mypy',
  configs: {
    'mypy.ini': /^/,
    '.mypy.ini': /^/,
    'pyproject.toml': /^\s*\[+tool\.mypy\b/m,
    'setup.cfg': /^\[mypy\]/m,
  },
  find: (project) => installed('mypy', project),
  async check(call, project, config) {
    const python = programIn('python', project.scripts);
    const section = /^\s*\[(?:tool\.)?mypy\]([^]*?)(?=^\[|$(?![^]))/m.exec(config)?.[1] ?? '';
    const args = [
      ...'--no-pretty --no-color-output --hide-error-context --show-column-numbers --show-error-codes --no-install-types'.split(
        ' ',
      ),
      `--cache-dir=${path.join(project.cache, 'mypy')}`,
      ...(python ? ['--python-executable', python] : []),
      ...(/^\s*(?:files|packages|modules)\s*[=:]/m.test(section) ? [] : ['.']),
    ];
    const output = await project.run({ ...call, args });
    const found = output.stdout.matchAll(
      /^(.+?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error: (.*?)(?: {2}\[([\w-]+)\])?\r?$/gm,
    );
    const diagnostics = Array.from(found, ([, file = '', line, column = 1, message = '', code]) => ({
      file: path.resolve(project.folder, file),
      start: { line: Number(line), column: Number(column) },
      counting: { unit: 'utf-8' } as const,
      isError: true,
      source: code ? `mypy ${code}` : 'mypy',
      message,
    }));
    if (output.code !== 0 && diagnostics.length === 0)
      throw failed('mypy', output, 'Make it run in the project.');
    // An error in the syntax of any file stops it.
    return { diagnostics, wasSkipped: () => output.code === 2 };
  },
};

export const native: NativeChecker = {
  outsideProject: 'No config of Pyright or mypy is above it, so neither was asked.',

  async projectsOf(files, { copy }) {
    const projects = new Set<string>();
    for (const start of new Set(files.map((file) => path.dirname(file)))) {
      let folder = start;
      while (folder.startsWith(copy) && (await toolsOf(folder)).length === 0) folder = path.dirname(folder);
      if (folder.startsWith(copy)) projects.add(folder);
    }
    return [...projects];
  },

  /** Of two that are configured, one may be only for editors, so it is enough that one is installed. */
  async check(folder, place) {
    const project = { ...place, folder, scripts: scriptFoldersOf(originalOf(folder, place), place.root) };
    const configured = await toolsOf(folder);
    const answers: NativeAnswer[] = [];
    for (const { tool, config } of configured) {
      const call = tool.find(project);
      if (call) answers.push(await tool.check({ ...call, cwd: folder, variables: OFFLINE }, project, config));
    }
    const names = configured.map(({ tool }) => tool.name);
    if (answers.length > 0)
      return {
        diagnostics: answers.flatMap(({ diagnostics }) => diagnostics),
        wasSkipped: (file) => answers.some((one) => one.wasSkipped?.(file)),
      };
    throw notInstalled(names.join(' or '), `Run "pip install ${names.at(-1)}" in the project's environment.`);
  },
};

async function toolsOf(folder: string): Promise<{ tool: Tool; config: string }[]> {
  const found = new Map<Tool, string>();
  for (const tool of [pyright, mypy]) {
    for (const [name, mark] of Object.entries(tool.configs)) {
      const text = found.has(tool) ? undefined : await readTextIfPresent(path.join(folder, name));
      if (text !== undefined && mark.test(text)) found.set(tool, text);
    }
  }
  return Array.from(found, ([tool, config]) => ({ tool, config }));
}

function scriptFoldersOf(folder: string, root: string): string[] {
  const usual = [folder, root].flatMap((one) => [path.join(one, '.venv'), path.join(one, 'venv')]);
  return [...usual, process.env.VIRTUAL_ENV ?? []]
    .flat()
    .map((environment) => path.join(environment, process.platform === 'win32' ? 'Scripts' : 'bin'))
    .filter((scripts) => existsSync(scripts))
    .slice(0, 1);
}

function installed(name: string, { scripts }: Project): ReturnType<Tool['find']> {
  const program = programIn(name, scripts) ?? findProgram(name);
  return program === undefined ? undefined : { program, args: [] };
}
