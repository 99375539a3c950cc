// Reads modules, and finds the files that each one imports. Paths are absolute.
import path from 'node:path';
import { isCodeFile, isSourceFile, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import { readTextIfPresent } from '../../text';
import type { Tree } from '../cache/tree';
import type { ImportRequest, ResolvedImport } from '../probe/core/protocol';
import { isInPackage } from '../probe/node/inputs/input-names';
import type { ImportResolver } from '../runners/runner';
import { escapePattern } from '../runners/script/command-line';
import { isTestTool, packageFile, Packages } from './packages';
import { scanProjectFile, type Scan, type Trait } from './scan';

export interface Module {
  /** Of its text. */
  digest: string;
  imports: string[];
  /** Its own, and those of the packages that it imports. */
  traits: Trait[];
}

/** What is known of one config's modules. It lasts as long as the runner does, which a new file ends. */
interface Known {
  modules: Map<string, Module>;
  resolved: Map<string, ResolvedImport>;
  packages: Packages;
}

const known = new WeakMap<ImportResolver, Known>();

const HAS_NO_IMPORTS = /\.(?:json5?|s?css|sass|less|svg|png|jpe?g|gif|webp|woff2?|txt|ya?ml|wasm)$/;
const BUILT = /(?:^|\/)(?:dist|build|out)\/.*\.[cm]?js$/;
const MOCKS = '/__mocks__/';

export class ModuleReader {
  /** Jest loads these in place of a package, and no test need name them. */
  readonly mocksOfPackages: string[];
  private readonly known: Known;
  private readonly mocks: Map<string, string[]>;
  private readonly jsxRuntimes: string[];
  private readonly namesFolder: RegExp;

  constructor(
    private readonly tree: Tree,
    private readonly resolver: ImportResolver,
  ) {
    this.known = getOrAdd(known, resolver, () => ({
      modules: new Map(),
      resolved: new Map(),
      packages: new Packages(),
    }));
    const code = [...tree.listed].filter(isCodeFile);
    const absolute = (file: string): string => path.join(tree.root, file);
    const mocked = (mock: string): string => stemOf(absolute(`/${mock}`.replace(MOCKS, '/')));
    const mocks = code.filter((file) => `/${file}`.includes(MOCKS));
    const stems = new Set(code.map((file) => stemOf(absolute(file))));
    this.mocks = groupBy(mocks.map(absolute), (mock) => [mocked(relativeTo(tree.root, mock))]);
    this.mocksOfPackages = mocks.filter((mock) => !stems.has(mocked(mock))).map(absolute);
    this.jsxRuntimes = code
      .filter((file) => /(?:^|\/)jsx(?:-dev)?-runtime(?:\/index)?\.\w+$/.test(file))
      .map(absolute);
    const folders = new Set(code.filter(isSourceFile).map((file) => escapePattern(file.split('/')[0] ?? '')));
    this.namesFolder = new RegExp(`['"\`]/?(?:${[...folders].join('|')})[/'"\`]`);
  }

  async read(files: string[]): Promise<Map<string, Module>> {
    const { modules, resolved } = this.known;
    const digests = await this.tree.disk.digestsOf(files.map((file) => relativeTo(this.tree.root, file)));
    const scans = new Map<string, Scan & { digest: string }>();
    const requests = new Map<string, ImportRequest>();
    for (const importer of files) {
      const digest = digests.get(relativeTo(this.tree.root, importer)) ?? '';
      if (modules.get(importer)?.digest === digest) continue;
      const scan = await this.scan(importer);
      scans.set(importer, { ...scan, digest });
      for (const specifier of scan.specifiers)
        if (!resolved.has(keyOf(importer, specifier)))
          requests.set(keyOf(importer, specifier), { importer, specifier });
    }
    const answers = requests.size > 0 ? await this.resolver.resolve([...requests.values()]) : [];
    for (const [at, key] of [...requests.keys()].entries()) resolved.set(key, answers[at] ?? 'unknown');
    for (const [file, scan] of scans) modules.set(file, this.link(file, scan));
    const wanted = new Set(files);
    return new Map([...modules].filter(([file]) => wanted.has(file)));
  }

  private async scan(file: string): Promise<Scan> {
    const name = relativeTo(this.tree.root, file);
    if (isInPackage(file)) return { specifiers: [], traits: await this.known.packages.traitsOf(file) };
    if (HAS_NO_IMPORTS.test(file)) return { specifiers: [], traits: [] };
    const text = await readTextIfPresent(file);
    // Build output may hold a copy of any source file, and a verdict then says that the tests load that.
    const isBuilt = BUILT.test(name) || (this.tree.names.has(name) && !this.tree.listed.has(name));
    if (text === undefined || isBuilt) return { specifiers: [], traits: ['reaches anything'] };
    const { specifiers, traits } = scanProjectFile(name, text, this.namesFolder);
    return { specifiers: specifiers.filter((specifier) => !isTestTool(specifier)), traits };
  }

  private link(file: string, { digest, specifiers, traits }: Scan & { digest: string }): Module {
    const imports = [
      ...(this.mocks.get(stemOf(file)) ?? []),
      ...(/\.[jt]sx$/.test(file) ? this.jsxRuntimes : []),
    ];
    for (const specifier of specifiers) {
      const answer = this.known.resolved.get(keyOf(file, specifier));
      const found = answer === 'package' ? packageFile(file, specifier) : answer;
      if (found === undefined || found === 'unknown') traits.push('reaches anything');
      else imports.push(...[found].flat());
    }
    return { digest, imports, traits };
  }
}

function keyOf(importer: string, specifier: string): string {
  return `${path.dirname(importer)}\0${specifier}`;
}

export function stemOf(file: string): string {
  return file.replace(/\.[cm]?[jt]sx?$/, '');
}
