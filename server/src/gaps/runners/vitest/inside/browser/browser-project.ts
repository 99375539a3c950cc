import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { intercept, isObject } from '../../../../probe/core/intercept';
import type { Project, Vitest } from '../main-api';
import type { BrowserServer, Orchestrator, Page } from './api';
import { divertOutput, divertScreenshots, onTester } from './output';

/** What a frame reports for vitest's own reporters, saves, or asks so as to end a whole run. */
const DROPPED =
  /^(?:on(?:Queued|Collected|TaskUpdate)|sendLog|snapshotSaved|(?:save|remove)SnapshotFile|cancelCurrentRun)$/;

/** What the frames of one page ask of the main process. */
export interface TabListener {
  unhandledError(error: unknown): void;
  /** `name` is that of a command, or `'cdp'`. */
  command(name: string, proceed: () => unknown): unknown;
}

/** A page with a storage and a process of its own, in which vitest makes a frame for each test file. */
export interface Tab {
  page: Page;
  orchestrator: Orchestrator;
}

/** The Vite server and the browser of one project in browser mode. Its test workers share them. */
export class BrowserProject {
  readonly origin: string;
  private readonly listeners = new Map<string, TabListener>();

  static async start(vitest: Vitest, project: Project, scratch: string): Promise<BrowserProject> {
    const output = path.join(scratch, 'browser-output');
    divertOutput(project, output);
    await project['_initBrowserProvider']?.();
    if (!project.browser) throw new Error(`The project "${project.name}" has no browser.`);
    divertScreenshots(project.browser, output);
    return new BrowserProject(vitest, project, project.browser);
  }

  private constructor(
    readonly vitest: Vitest,
    readonly project: Project,
    readonly server: BrowserServer,
  ) {
    const { resolvedUrls, httpServer } = server.vite;
    this.origin = new URL(resolvedUrls.local[0] ?? resolvedUrls.network[0] ?? '').origin;
    // Only the URL of a connection says which page it is from.
    const sessions = new Map<string | null, string | null>();
    httpServer.prependListener('upgrade', ({ url = '' }) => {
      const { searchParams } = new URL(url, this.origin);
      sessions.set(searchParams.get('rpcId'), searchParams.get('sessionId'));
    });
    onTester(server, (id, functions) => {
      const listener = this.listeners.get(sessions.get(id) ?? '');
      sessions.delete(id);
      if (listener) divertCalls(functions, listener);
    });
  }

  newTabId(listener: TabListener): string {
    const id = randomUUID();
    this.listeners.set(id, listener);
    return id;
  }

  async openTab(id: string, onFailure: (error: unknown) => void): Promise<Tab> {
    const { provider, state } = this.server;
    // The system may have ended the browser for lack of memory. The provider then starts another.
    if (provider.browser?.isConnected() === false) provider.browser = null;
    const { _browserSessions: sessions } = this.vitest;
    sessions?.sessionIds?.add(id);
    await Promise.all([
      sessions?.createSession(id, this.project, { reject: onFailure }),
      provider.openPage(id, `${this.origin}/__vitest_test__/?sessionId=${id}`),
    ]);
    const [page, orchestrator] = [provider.pages.get(id), state.orchestrators.get(id)];
    if (!page || !orchestrator) throw new Error('The page did not connect to vitest.');
    await page.addInitScript({ path: path.join(__dirname, 'vitest-page.js') });
    return { page, orchestrator };
  }

  /** Also where its scripts never return. */
  async closeTab(id: string): Promise<void> {
    const { pages, contexts } = this.server.provider;
    const context = contexts.get(id);
    pages.delete(id);
    contexts.delete(id);
    await context?.close().catch(() => undefined);
    this.listeners.delete(id);
  }

  /** The values for `inject`, in the format of the package flatted: each string and object is an index into one list. */
  providedContext(): string {
    const list: unknown[] = [];
    const flatten = (value: unknown): unknown => {
      if (typeof value !== 'string' && !isObject(value)) return value;
      const index = list.push(value) - 1;
      if (Array.isArray(value)) list[index] = value.map(flatten);
      else if (isObject(value))
        list[index] = Object.fromEntries(Object.entries(value).map(([key, own]) => [key, flatten(own)]));
      return String(index);
    };
    flatten(JSON.parse(JSON.stringify(this.project.getProvidedContext?.() ?? {})));
    return JSON.stringify(list);
  }

  close(): Promise<void> {
    return this.server.provider.close();
  }
}

function divertCalls(functions: Record<string, unknown>, listener: TabListener): void {
  for (const name of Object.keys(functions)) if (DROPPED.test(name)) functions[name] = () => undefined;
  Object.assign(functions, {
    onUnhandledError: (error: unknown) => listener.unhandledError(error),
    onTaskAnnotate: (_: string, annotation: unknown) => annotation,
    onTaskArtifactRecord: (_: string, artifact: unknown) => artifact,
    getCountOfFailedTests: () => 0,
  });
  intercept(functions, 'triggerCommand', (proceed, [, name]) => listener.command(String(name), proceed));
  intercept(functions, 'sendCdpEvent', (proceed) => listener.command('cdp', proceed));
}
