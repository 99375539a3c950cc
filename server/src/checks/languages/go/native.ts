import { existsSync } from 'node:fs';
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

interface Package {
  folder: string;
  name: string;
  /** Also the indirect ones. */
  imports: string[];
  isLoaded: boolean;
  /** Those of the present platform and tags. */
  files: string[];
}

const FIX = 'Make "go vet ./..." start in the project.';
const DOWNLOAD = 'TS Oracle downloads nothing, so run "go mod download" first.';
const NOT_BUILT = 'It is built only for another platform or with other tags, so go vet did not read it.';
const FILES = ['GoFiles', 'CgoFiles', 'TestGoFiles', 'XTestGoFiles', 'InvalidGoFiles'];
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
      throw failed('go vet', withoutProgress(output), NOT_DOWNLOADED.test(said) ? DOWNLOAD : FIX);
    const warnings = (said.match(REPORT) ?? [])
      .flatMap((text) =>
        Object.values<VetReport[string]>(JSON.parse(text)).flatMap((one) => Object.entries(one)),
      )
      .flatMap(([analyzer, found]) =>
        (Array.isArray(found) ? found : []).flatMap(({ posn, message }) =>
          placed(`${posn}: ${message.replaceAll('\n', ' ')}`, `go vet ${analyzer}`),
        ),
      );
    const packages = await packagesIn(project, place);
    const skipped = errors.length > 0 ? skippedAmong(packages, errors) : [];
    const built = new Set(packages.flatMap(({ files }) => files));
    return {
      diagnostics: [...errors, ...warnings],
      wasSkipped: (file) => skipped.includes(path.dirname(file)),
      whyLeftOut: (file) => (built.has(file) || !existsSync(file) ? undefined : NOT_BUILT),
    };
  },
};

async function packagesIn(project: string, place: NativePlace): Promise<Package[]> {
  const names = FILES.map((field) => `{{range .${field}}}\t{{.}}{{end}}`).join('');
  const format = `{{.Dir}}\t{{.ImportPath}}\t{{join .Deps " "}}\t{{if .Error}}unloaded{{end}}${names}`;
  const { stdout } = await go(project, place, 'list', '-e', '-f', format, './...');
  return stdout.split(/\r?\n/).map((line) => {
    const [folder = '', name = '', imports = '', unloaded, ...files] = line.split('\t');
    return {
      folder,
      name,
      imports: imports.split(' '),
      isLoaded: !unloaded,
      files: files.map((file) => path.join(folder, file)),
    };
  });
}

/** go vet may stop at a package's first error, and passes over its importers. A package that cannot be loaded stops all. */
function skippedAmong(packages: Package[], errors: NativeDiagnostic[]): string[] {
  const wrong = new Set(errors.map(({ file }) => path.dirname(file)));
  const names = new Set(packages.flatMap(({ folder, name }) => (wrong.has(folder) ? name : [])));
  const stopsAll = packages.some(({ isLoaded }) => !isLoaded);
  return packages.flatMap(({ folder, name, imports }) =>
    stopsAll || [name, ...imports].some((one) => names.has(one)) ? folder : [],
  );
}

/** The go command announces a download even where it may make none. */
function withoutProgress(output: ProgramOutput): ProgramOutput {
  return { ...output, stderr: output.stderr.replace(/^go: downloading .*\r?\n/gm, '') };
}

function go(cwd: string, { run }: NativePlace, ...args: string[]): Promise<ProgramOutput> {
  const program = findProgram('go', ['/usr/local/go/bin']);
  if (!program) throw notInstalled('go', 'Install it from https://go.dev/dl.');
  return run({ program, args, cwd, variables: OFFLINE });
}
