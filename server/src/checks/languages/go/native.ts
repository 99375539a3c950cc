import path from 'node:path';
import { findProgram } from '../../../files';
import type {
  NativeChecker,
  NativeDiagnostic,
  NativePlace,
  ProgramOutput,
} from '../../native/native-checker';
import { failed, foldersWith, notInstalled } from '../../native/tools';

/** By package, and then by analyzer. */
type VetReport = Record<string, Record<string, { posn: string; message: string }[] | { error: string }>>;

const FIX = 'Make "go vet ./..." start in the project.';
const DOWNLOAD = 'TS Oracle downloads nothing, so run "go mod download" first.';
const OFFLINE = { GOPROXY: 'off', GONOPROXY: 'none', GOSUMDB: 'off', GOVCS: '*:off', GOTOOLCHAIN: 'local' };
const COUNTING = { unit: 'utf-8', countsMark: true } as const;
const REPORT = /^\{$[^]*?^\}$/gm;
const PLACED = /^(?:vet(?:\.exe)?: )?(\S.*?\.go):(\d+):(\d+)(?:: (.*))?$/;
const NOT_DOWNLOADED = /GOPROXY=off|missing go\.sum entry/;

export const native: NativeChecker = {
  outsideProject: 'No go.mod is above it, so go vet was not asked.',

  /** With a go.work, these are all of its modules. */
  async projectsOf(files, place) {
    const modules = new Set<string>();
    for (const folder of foldersWith('go.mod', files, place)) {
      const output = await go(folder, place, 'list', '-m', '-f', '{{.Dir}}');
      if (output.code !== 0) throw failed('go', output, FIX);
      for (const one of output.stdout.trim().split(/\r?\n/)) modules.add(one);
    }
    return [...modules];
  },

  async check(project, place) {
    const output = await go(project, place, 'vet', '-json', './...');
    // Its analyzers report in JSON, on either stream by version, and the compiler in lines.
    const said = `${output.stdout}\n${output.stderr}`.replaceAll('\r', '');
    const placed = (line: string, source: string): NativeDiagnostic[] => {
      const [, file, row, column, message = ''] = PLACED.exec(line) ?? [];
      const start = { line: Number(row), column: Number(column) };
      return file
        ? [
            {
              file: path.resolve(project, file),
              start,
              counting: COUNTING,
              isError: source === 'go',
              source,
              message,
            },
          ]
        : [];
    };
    const errors = said
      .replace(REPORT, '')
      .split('\n')
      .flatMap((line) => placed(line, 'go'));
    const hasNoPackage = /matched no packages/.test(said);
    if (NOT_DOWNLOADED.test(said) || (output.code !== 0 && errors.length === 0 && !hasNoPackage))
      throw failed('go vet', output, NOT_DOWNLOADED.test(said) ? DOWNLOAD : FIX);
    const warnings = (said.match(REPORT) ?? [])
      .flatMap((text) =>
        Object.values<VetReport[string]>(JSON.parse(text)).flatMap((one) => Object.entries(one)),
      )
      .flatMap(([analyzer, found]) =>
        (Array.isArray(found) ? found : []).flatMap(({ posn, message }) =>
          placed(`${posn}: ${message.replaceAll('\n', ' ')}`, `go vet ${analyzer}`),
        ),
      );
    const skipped = errors.length > 0 ? await skippedIn(project, place, errors) : [];
    return {
      diagnostics: [...errors, ...warnings],
      wasSkipped: (file) => skipped.includes(path.dirname(file)),
    };
  },
};

/** The folders of the packages that import one with an error. A package that cannot be loaded stops them all. */
async function skippedIn(project: string, place: NativePlace, errors: NativeDiagnostic[]): Promise<string[]> {
  const format = '{{.Dir}}\t{{.ImportPath}}\t{{join .Deps " "}}\t{{if .Error}}unloaded{{end}}';
  const { stdout } = await go(project, place, 'list', '-e', '-f', format, './...');
  const packages = stdout.split(/\r?\n/).map((line) => line.split('\t'));
  const wrong = new Set(errors.map(({ file }) => path.dirname(file)));
  const names = new Set(packages.flatMap(([folder = '', name]) => (wrong.has(folder) ? name : [])));
  const stopsAll = packages.some(([, , , unloaded]) => unloaded);
  return packages.flatMap(([folder = '', , imports = '']) =>
    stopsAll || imports.split(' ').some((one) => names.has(one)) ? folder : [],
  );
}

function go(cwd: string, { run }: NativePlace, ...args: string[]): Promise<ProgramOutput> {
  const program = findProgram('go', ['/usr/local/go/bin']);
  if (!program) throw notInstalled('go', 'Install it from https://go.dev/dl.');
  return run({ program, args, cwd, variables: OFFLINE });
}
