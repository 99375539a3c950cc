import { posix } from 'node:path';
import { matchesAny } from '../../../files';
import { getOrAdd } from '../../../get-or-add';
import { foldersFrom, joinPath, objectIn, stringsIn, type Json, type Manifests } from '../../graph/manifests';
import { targetsIn, type Packages } from './packages';

/** What a config says about imports. Paths are root-relative. */
export interface ImportOptions {
  baseUrl?: string;
  paths: [pattern: string, targets: string[]][];
  rootDirs: string[];
  outDir?: string;
  rootDir?: string;
  conditions: string[];
  /** Whether an import whose names serve only as types is still run. */
  keepsImports: boolean;
  /** Whether the types of decorated members are written into the program. */
  emitsMetadata: boolean;
}

interface Config {
  options: ImportOptions;
  lists: (file: string) => boolean;
  references: string[];
}

/** A setting, with the folder of the config that sets it. */
type Settings = Map<string, { value: unknown; folder: string }>;

const NO_OPTIONS: ImportOptions = {
  paths: [],
  rootDirs: [],
  conditions: [],
  keepsImports: false,
  emitsMetadata: false,
};

/** Reads tsconfigs without the compiler, which is project code. It cannot see configs in installed packages. */
export class Tsconfigs {
  private readonly configs = new Map<string, Config>();
  private readonly candidates = new Map<string, Config[]>();

  constructor(
    private readonly manifests: Manifests,
    private readonly packages: Packages,
  ) {}

  /** Uses the nearest config that lists the file, directly or by reference, or else the nearest config. */
  optionsFor(file: string): ImportOptions {
    const folder = posix.dirname(file);
    const candidates = getOrAdd(this.candidates, folder, () => this.above(folder));
    const owner = candidates.length > 1 ? candidates.find(({ lists }) => lists(file)) : undefined;
    return (owner ?? candidates[0])?.options ?? NO_OPTIONS;
  }

  /** The options of every `tsconfig*.json` in a folder. */
  optionsIn(folder: string): ImportOptions[] {
    return [...this.manifests.keys()]
      .filter((file) => posix.dirname(file) === folder && posix.basename(file).startsWith('tsconfig'))
      .map((file) => this.read(file).options);
  }

  private above(folder: string): Config[] {
    const files = new Set<string>();
    const named = foldersFrom(folder).flatMap((one) => [`${one}/tsconfig.json`, `${one}/jsconfig.json`]);
    for (const nearest of named) {
      const reached = new Set([posix.normalize(nearest)].filter((file) => this.manifests.has(file)));
      for (const file of reached) for (const reference of this.read(file).references) reached.add(reference);
      for (const file of reached) files.add(file);
    }
    return Array.from(files, (file) => this.read(file));
  }

  private read(file: string): Config {
    return getOrAdd(this.configs, file, () => this.parse(file));
  }

  private parse(file: string): Config {
    const [settings, home] = [this.settingsOf(file, []), posix.dirname(file)];
    const place = (folder: string, written: string): string =>
      written.startsWith('${configDir}')
        ? joinPath(home, written.replace('${configDir}', '.'))
        : joinPath(folder, written);
    const placesIn = (name: string): string[] =>
      stringsIn(settings.get(name)?.value).map((written) =>
        place(settings.get(name)?.folder ?? home, written),
      );
    const [[baseUrl], [outDir], [rootDir]] = [placesIn('baseUrl'), placesIn('outDir'), placesIn('rootDir')];
    const paths = Object.entries(objectIn(settings.get('paths')?.value)).map(
      ([pattern, targets]): [string, string[]] => [
        pattern,
        stringsIn(targets).map((target) => place(baseUrl ?? settings.get('paths')?.folder ?? home, target)),
      ],
    );
    const conditions = stringsIn(settings.get('customConditions')?.value);
    const isOn = (name: string): boolean => settings.get(name)?.value === true;
    const keepsImports =
      isOn('verbatimModuleSyntax') ||
      isOn('preserveValueImports') ||
      /^(?:preserve|error)$/i.test(stringsIn(settings.get('importsNotUsedAsValues')?.value).join());
    const emitsMetadata = isOn('emitDecoratorMetadata');
    const listed =
      settings.has('include') || settings.has('files')
        ? [...placesIn('include'), ...placesIn('files')]
        : [home];
    const [isListed, isLeftOut] = [matchesAny(listed), matchesAny(placesIn('exclude'))];
    return {
      options: {
        baseUrl,
        paths,
        rootDirs: placesIn('rootDirs'),
        outDir,
        rootDir,
        conditions,
        keepsImports,
        emitsMetadata,
      },
      lists: (source) => isListed(source) && !isLeftOut(source),
      references: [this.manifests.get(file)?.references]
        .flat()
        .flatMap((reference) => stringsIn(objectIn(reference).path))
        .flatMap((written) => this.find(joinPath(home, written)) ?? []),
    };
  }

  /** `below` lists the configs that extend this one, to stop at a circular `extends`. */
  private settingsOf(file: string, below: string[]): Settings {
    const config: Json = this.manifests.get(file) ?? {};
    const { compilerOptions, extends: parents, include, exclude, files } = config;
    const folder = posix.dirname(file);
    const inherited = stringsIn(parents)
      .flatMap((written) => this.findParent(folder, written) ?? [])
      .filter((parent) => !below.includes(parent))
      .flatMap((parent) => [...this.settingsOf(parent, [...below, file])]);
    const own = Object.entries({ ...objectIn(compilerOptions), include, exclude, files }).filter(
      ([, value]) => value !== undefined,
    );
    return new Map([...inherited, ...own.map(([name, value]) => [name, { value, folder }] as const)]);
  }

  private findParent(folder: string, written: string): string | undefined {
    if (written.startsWith('.')) return this.find(joinPath(folder, written));
    const { named, subpath = '.' } = this.packages.named(written, folder) ?? {};
    return (
      named &&
      [...targetsIn(named, subpath, []), subpath]
        .map((one) => this.find(joinPath(named.folder, one)))
        .find(Boolean)
    );
  }

  private find(place: string): string | undefined {
    return [place, `${place}.json`, posix.join(place, 'tsconfig.json')].find((file) =>
      this.manifests.has(file),
    );
  }
}
