import { AsyncLocalStorage } from 'node:async_hooks';
import path from 'node:path';
import { PAGE_SLOT, type PageJob, type PageRun } from '../../../../probe/browser/protocol';
import { attempt } from '../../../../probe/core/attempt';
import { FailureLog } from '../../../../probe/core/failure-log';
import type { Failure, FileRun, SourceLocation, TestJob } from '../../../../probe/core/protocol';
import { interceptReads } from '../../../../probe/node/file-reads';
import { Guard } from '../../../../probe/node/guard/guard';
import type { GuardedRun } from '../../../../probe/node/guard/guarded-run';
import { DATE, isInPackage } from '../../../../probe/node/inputs/input-names';
import { unhandledFailure } from '../../../../probe/node/worker/failures';
import type { TestWorkerSettings } from '../../messages';
import type { DevTools } from './api';
import type { BrowserProject, Tab } from './browser-project';
import { Requests } from './requests';
import { sharesFrame } from './support';

/** The commands that leave nothing in the page but the place of the mouse. */
const HARMLESS = /^(?:__vitest_(?!cdp|.*CDP)|(?:read|write|remove)File$|_fileInfo$)/;
/** Neither has a whole number of hours, and they are on either side of the date line. */
const OTHER_ZONE = new Date(0).getTimezoneOffset() > 0 ? 'Asia/Kathmandu' : 'America/St_Johns';

interface Running {
  guarded: GuardedRun;
  requests: Requests;
  unhandled: Failure[];
  commands: Set<string>;
}

/** The run whose command is being carried out. */
const commandOf = new AsyncLocalStorage<Requests>();
let watchesReads = false;

/** A test worker that is a page in a browser. This part of it runs in the driver. */
export class PageWorker {
  private readonly id: string;
  private readonly tab: Promise<Tab>;
  /** Settles when the page has crashed or is closed. */
  readonly ended: Promise<void>;
  private end = (): void => undefined;
  private devTools?: Promise<DevTools>;
  private running?: Running;
  private isSpoiled = false;

  constructor(
    private readonly browser: BrowserProject,
    private readonly file: string,
  ) {
    watchReads();
    this.ended = new Promise((resolve) => (this.end = resolve));
    this.id = browser.newTabId({
      unhandledError: (error) => this.running?.unhandled.push(unhandledFailure(error)),
      command: (name, proceed) => {
        const { running } = this;
        if (!running) throw new Error('The run has ended.');
        running.commands.add(name);
        return Guard.shared().during(running.guarded, () => commandOf.run(running.requests, proceed));
      },
    });
    this.tab = this.open();
    // The first job reports the error.
    this.tab.catch(() => undefined);
  }

  async run(job: TestJob, settings: TestWorkerSettings): Promise<FileRun> {
    const tab = await this.tab;
    const started = performance.now();
    const { server, origin } = this.browser;
    const guarded = Guard.shared().newRun(job);
    const requests = new Requests(server.vite, origin, settings.bundles);
    const running: Running = (this.running = { guarded, requests, unhandled: [], commands: new Set() });
    try {
      const { failures, recording, evaluated, refused, readsDate, ...result } = await this.runInFrame(
        tab,
        job,
        settings,
      );
      const log = new FailureLog(job);
      log.failures.push(...failures);
      for (const failure of settings.ignoresUnhandledErrors ? [] : running.unhandled)
        if (log.takes(failure)) log.failures.push(failure);
      this.noteServers(running, job, refused);
      this.mapPlaces(log.failures, result.trace);
      const ms = performance.now() - started;
      return {
        ...result,
        failure: log.failures[0],
        failures: job.listsFailures ? log.failures : undefined,
        trace: log.failures.length === 0 ? result.trace : undefined,
        recording: recording && { ...recording, ...requests.recordedFiles(settings, evaluated) },
        used: [...requests.used, ...(readsDate ? [DATE] : [])],
        usesSharedResources: guarded.usesSharedResources,
        needsNewWorker: !settings.reusable || !(await this.reset(tab, running).catch(() => false)),
        ms,
      };
    } finally {
      guarded.hasEnded = true;
      this.running = undefined;
    }
  }

  /** From version 5 on, vitest lets the browser keep modules without asking again. */
  async forgetCode(): Promise<void> {
    await this.send('Network.clearBrowserCache').catch(() => (this.isSpoiled = true));
  }

  async stop(): Promise<void> {
    await this.tab.catch(() => undefined);
    await this.browser.closeTab(this.id);
    this.end();
  }

  private async open(): Promise<Tab> {
    const tab = await this.browser.openTab(this.id, () => void this.stop());
    const { page } = tab;
    page.on('request', (request) =>
      this.running?.requests.note(request.url(), request.resourceType() === 'script'),
    );
    page.on('websocket', (socket) => this.running?.requests.note(socket.url()));
    page.on('worker', () => this.running && (this.running.requests.hasWebWorker = true));
    page.on('popup', () => (this.isSpoiled = true));
    page.on('crash', () => void this.stop());
    page.on('close', () => void this.stop());
    return tab;
  }

  private async runInFrame(
    { page, orchestrator }: Tab,
    job: TestJob,
    settings: TestWorkerSettings,
  ): Promise<PageRun> {
    const { vitest, project, origin } = this.browser;
    const all = settings.sequence?.members ?? [];
    const asked = all.filter(({ file }) => path.resolve(file) === job.file);
    const members = asked.length > 0 ? asked : all;
    const { footprint, journal: _, ...rest } = job;
    const forPage: PageJob = {
      ...rest,
      addresses: footprint?.calls.flatMap(({ kind, words }) => (kind === 'address' ? addressIn(words) : [])),
      volatile: [settings.root, new URL(origin).host],
      members: all.map(({ file }) => [file, path.resolve(file)]),
    };
    await page.evaluate(
      `void (globalThis.${PAGE_SLOT} = ${JSON.stringify({ job: JSON.stringify(forPage) })})`,
    );
    if (job.isElsewhere) await this.goElsewhere();
    const files = members.length > 0 ? members : [{ file: job.file.replaceAll(path.sep, '/'), tags: [] }];
    try {
      await orchestrator.createTesters({
        method: 'run',
        files: files.map(({ file: filepath, tags }) =>
          Number.parseInt(vitest.version) < 4 ? filepath : { filepath, fileTags: tags },
        ),
        providedContext: this.browser.providedContext(),
        startTime: performance.now(),
        concurrencyId: 1,
        workerId: 1,
      });
      if (sharesFrame(vitest.version, project.config)) await orchestrator.cleanupTesters();
    } catch (error) {
      // As when a test has left its frame by a link or a form, which fails a fresh run too.
      this.running?.unhandled.push(unhandledFailure(error));
      this.isSpoiled = true;
    }
    const text = await page.evaluate(`globalThis.${PAGE_SLOT}.finish?.()`).catch(async (error: unknown) => {
      // Closing the socket says that the page has died, and is not a fault of ours.
      await this.stop();
      await new Promise(setImmediate);
      throw error;
    });
    if (typeof text !== 'string') throw new Error(`The page did not run ${this.file}.`);
    return JSON.parse(text);
  }

  private async goElsewhere(): Promise<void> {
    this.isSpoiled = true;
    // It fails where the config names a time zone, which is then the same on every machine.
    await this.send('Emulation.setTimezoneOverride', { timezoneId: OTHER_ZONE }).catch(() => undefined);
  }

  /** The page has enforced the footprint itself, so this only tells the journal. */
  private noteServers({ guarded, requests }: Running, { footprint }: TestJob, refused: string[]): void {
    guarded.usesSharedResources ||= requests.servers.size > 0;
    if (!footprint)
      for (const [subject, words] of requests.servers)
        guarded.call({ kind: 'address', words, paths: [] }, { subject });
    for (const url of refused) attempt(() => guarded.block({ kind: 'address', subject: new URL(url).host }));
  }

  /** From the code as the browser got it to the test file. */
  private mapPlaces(failures: Failure[], trace: FileRun['trace']): void {
    const mapped = ({ file, line, column }: SourceLocation): SourceLocation | undefined => {
      const [place] = this.browser.server.parseStacktrace(`Error\n    at ${file}:${line}:${column}`);
      return place && { file: path.resolve(place.file), line: place.line, column: place.column };
    };
    for (const found of [trace?.changed, ...failures.map(({ assertion }) => assertion)])
      if (found?.place) found.place = mapped(found.place);
  }

  /** Each run gets a new frame. This clears what outlives a frame, and returns whether that was all. */
  private async reset({ page }: Tab, { commands }: Running): Promise<boolean> {
    if (this.isSpoiled || [...commands].some((name) => !HARMLESS.test(name))) return false;
    // The frame goes first, as its timers could store more.
    await page.evaluate(
      `for (const frame of document.querySelectorAll('iframe')) frame.remove(); sessionStorage.clear();`,
    );
    await Promise.all([
      this.send('Storage.clearDataForOrigin', { origin: this.browser.origin, storageTypes: 'all' }),
      page.context().clearCookies(),
      commands.size > 0 && page.mouse.move(-1, -1),
    ]);
    return true;
  }

  private async send(method: string, parameters?: object): Promise<void> {
    const { page } = await this.tab;
    await (await (this.devTools ??= page.context().newCDPSession(page))).send(method, parameters);
  }
}

/** A part of a name that differs from run to run is a `\0` in a footprint. */
function addressIn([host = '', port = '']: string[]): string {
  return `${host.replace(/^.*\0[^.]*/, '*')}:${/^\d+$/.test(port) ? port : '*'}`;
}

function watchReads(): void {
  if (watchesReads) return;
  watchesReads = true;
  interceptReads((file) => {
    if (!isInPackage(file)) commandOf.getStore()?.read.add(file);
    return undefined;
  });
}
