// Reads modules, and finds the files that each one imports. Paths are absolute.
import path from 'node:path';
import { isCodeFile, isSourceFile, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import { readTexts } from '../../text';
import type { Tree } from '../cache/tree';
import type { ImportRequest, ResolvedImport } from '../probe/core/protocol';
import { isInPackage } from '../probe/node/inputs/input-names';
import { toDiskName } from '../probe/node/paths';
import type { ImportResolver } from '../runners/runner';
import { escapePattern } from '../runners/script/command-line';
import { isTestTool, packageFile, Packages } from './packages';
import { scanProjectFile, type Scan, type Trait } from './scan';

export interface Module {
  /** Of its text. */
  digest: string;
  imports: string[];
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
    const digests = await this.tree.disk.digestsOf(
      files.filter((file) => !isInPackage(file)).map((file) => relativeTo(this.tree.root, file)),
    );
    const scans = new Map<string, Scan & { digest: string }>();
    const requests = new Map<string, ImportRequest>();
    const digestOf = (file: string): string => digests.get(relativeTo(this.tree.root, file)) ?? '';
    const changed = files.filter((file) => modules.get(file)?.digest !== digestOf(file));
    const texts = await readTexts(changed.filter((file) => !isInPackage(file) && !HAS_NO_IMPORTS.test(file)));
    for (const importer of changed) {
      const scan = isInPackage(importer)
        ? await this.known.packages.scan(importer)
        : this.scan(importer, texts.get(importer));
      scans.set(importer, { ...scan, digest: digestOf(importer) });
      for (const specifier of scan.specifiers)
        if (!resolved.has(keyOf(importer, specifier)))
          requests.set(keyOf(importer, specifier), { importer, specifier });
    }
    const answers = requests.size > 0 ? await this.resolver.resolve([...requests.values()]) : [];
    for (const [at, key] of [...requests.keys()].entries())
      resolved.set(key, asOnDisk(answers[at] ?? 'unknown'));
    for (const [file, scan] of scans) modules.set(file, this.link(file, scan));
    const wanted = new Set(files);
    return new Map([...modules].filter(([file]) => wanted.has(file)));
  }

  private scan(file: string, text: string | undefined): Scan {
    const name = relativeTo(this.tree.root, file);
    if (HAS_NO_IMPORTS.test(file)) return { specifiers: [], traits: [] };
    // Build output may hold a copy of any source file, and a verdict then says that the tests load that.
    const isBuilt = BUILT.test(name) || (this.tree.names.has(name) && !this.tree.listed.has(name));
    if (text === undefined || isBuilt) return { specifiers: [], traits: ['reaches anything'] };
    const { specifiers, traits } = scanProjectFile(name, text, this.namesFolder);
    return { specifiers: specifiers.filter((specifier) => !isTestTool(specifier)), traits };
  }

  private link(file: string, { digest, specifiers, traits }: Scan & { digest: string }): Module {
    const answerTo = (specifier: string): ResolvedImport | undefined =>
      this.known.resolved.get(keyOf(file, specifier));
    if (isInPackage(file)) {
      const aliased = specifiers.map(answerTo).filter((answer) => Array.isArray(answer));
      return { digest, traits, imports: aliased.flat().filter((other) => !isInPackage(other)) };
    }
    const imports = [
      ...(this.mocks.get(stemOf(file)) ?? []),
      ...(/\.(?:[cm]?js|[jt]sx)$/.test(file) ? this.jsxRuntimes : []),
    ];
    for (const specifier of specifiers) {
      const answer = answerTo(specifier);
      const found = answer === 'package' ? packageFile(file, specifier) : answer;
      if (found === undefined || found === 'unknown') traits.push('reaches anything');
      else imports.push(...[found].flat());
    }
    return { digest, imports, traits };
  }
}

function asOnDisk(answer: ResolvedImport): ResolvedImport {
  return Array.isArray(answer) ? answer.map(toDiskName) : answer;
}

function keyOf(importer: string, specifier: string): string {
  return `${path.dirname(importer)}\0${specifier}`;
}

export function stemOf(file: string): string {
  return file.replace(/\.[cm]?[jt]sx?$/, '');
}
