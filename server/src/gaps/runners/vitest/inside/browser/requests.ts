import path from 'node:path';
import { SWITCH, type Recording, type WorkerSettings } from '../../../../probe/core/protocol';
import { isInPackage } from '../../../../probe/node/inputs/input-names';
import { isProjectFile, isWithin } from '../../../../probe/node/paths';
import { existsSync } from '../../../../probe/node/real-fs';
import type { Bundles } from '../../messages';
import type { BrowserServer } from './api';

const THIS_MACHINE = /^(?:127\.0\.0\.1|\[::1\])$/;

/** What a page asked for during one run: which of the project's files, and which other servers. */
export class Requests {
  /** As the guard names an address. */
  readonly servers = new Map<string, [host: string, port: string]>();
  /** Files that the tests got as data. */
  readonly read = new Set<string>();
  hasWebWorker = false;
  private readonly scripts = new Set<string>();

  constructor(
    private readonly vite: BrowserServer['vite'],
    private readonly origin: string,
    private readonly bundles: Bundles,
  ) {}

  note(address: string, isScript = false): void {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^(?:http|ws)s?:$/.test(url.protocol)) return;
    if (url.host !== new URL(this.origin).host) {
      const host = THIS_MACHINE.test(url.hostname) ? 'localhost' : url.hostname;
      const port = url.port || (url.protocol.endsWith('s:') ? '443' : '80');
      this.servers.set(`${host}:${port}`, [host, port]);
      return;
    }
    const file = this.fileAt(url.pathname);
    const isCode = isScript && !url.searchParams.has('raw') && !url.searchParams.has('url');
    if (file !== undefined && !isInPackage(file)) (isCode ? this.scripts : this.read).add(file);
  }

  get used(): string[] {
    return [...new Set([...this.loaded, ...this.read])];
  }

  /** `evaluated` has the root-relative files whose instrumented text has run. */
  recordedFiles(
    { root, served }: WorkerSettings,
    evaluated: string[],
  ): Pick<Recording, 'loaded' | 'readFromDisk' | 'written'> {
    const ran = new Set(evaluated.map((file) => path.join(root, file)));
    // A mocked module is asked for too, and does not run. A web worker has no switchboard.
    const unserved = [...this.scripts]
      .filter((script) => this.hasWebWorker || !this.isInstrumented(script))
      .flatMap((script) => this.bundles[script] ?? script)
      .filter((file) => file in served && !ran.has(file));
    const ofProject = (files: string[]): string[] => files.filter((file) => isProjectFile(root, file));
    return {
      loaded: ofProject(this.loaded),
      readFromDisk: ofProject([...unserved, ...this.read]),
      written: [],
    };
  }

  private get loaded(): string[] {
    return [...new Set([...this.scripts].flatMap((script) => this.bundles[script] ?? script))];
  }

  private isInstrumented(file: string): boolean {
    return [...(this.modulesOf(file) ?? [])].some(
      ({ transformResult }) => transformResult?.code.includes(SWITCH) ?? true,
    );
  }

  private modulesOf(file: string): ReturnType<BrowserServer['vite']['moduleGraph']['getModulesByFile']> {
    return this.vite.moduleGraph.getModulesByFile(file.replaceAll(path.sep, '/'));
  }

  /** Vite takes a path from its root, from its public folder, or from the root of the disk. */
  private fileAt(pathname: string): string | undefined {
    const { root, publicDir } = this.vite.config;
    const name = decoded(pathname);
    const absolute = path.resolve(name.replace(/^\/@fs\/+/, '/').replace(/^\/(?=\w:)/, ''));
    if (name.startsWith('/@fs/')) return absolute;
    if (name === '/') return undefined;
    const candidates = [root, publicDir].filter(Boolean).map((folder) => path.join(folder, name));
    if (isWithin(path.resolve(root), absolute) || this.modulesOf(absolute)) candidates.push(absolute);
    return candidates.find((file) => file in this.bundles || existsSync(file));
  }
}

function decoded(pathname: string): string {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}
