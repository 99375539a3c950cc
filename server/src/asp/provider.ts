// The lifecycle of a check provider of the Agent Server Protocol, Core 1.0.
import {
  CancellationTokenSource,
  ResponseError,
  type CancellationToken,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { version } from '../../../package.json';
import { LANGUAGES } from '../checks';
import { explain, messageOf, Refusal } from '../refusal';
import { buildId } from '../storage';
import { terminalText } from '../text';
import { CheckThread } from '../workspace';
import { assessmentOf, CAPABILITY_VERSION, SOURCE, type EvaluationResult } from './assessment';
import { evaluateChange } from './evaluation';
import { failure, isStale } from './failures';
import { connectToHost } from './frames';
import { HostContent } from './host-content';
import * as messages from './messages';

const PROTOCOL = 'asp/1.0';
/** The longest delay that `setTimeout` accepts. */
const LONGEST_MS = 2 ** 31 - 1;

export function startProvider(): void {
  new Provider().listen();
}

class Provider {
  private readonly connection: MessageConnection = connectToHost((why) => this.failCallbacks(why));
  private readonly waiting = new Set<(error: Error) => void>();
  private checks?: CheckThread;
  private grant?: messages.Grant;
  private baseline?: messages.Baseline;
  private isShutDown = false;

  listen(): void {
    this.connection.onRequest((method, params, token) =>
      this.answer(method, params, token).catch((error: unknown) => {
        throw error instanceof ResponseError ? error : failure('internal', explain(error).cause);
      }),
    );
    this.connection.onNotification((method, params) => {
      try {
        this.onNotification(method, params);
      } catch (error) {
        process.stderr.write(`${terminalText(`${method}: ${messageOf(error)}`)}\n`);
      }
    });
    this.connection.listen();
  }

  private async answer(method: string, params: unknown, token: CancellationToken): Promise<object | null> {
    if (this.isShutDown) throw failure('invalidRequest', 'The provider has shut down.');
    if (method === 'initialize') return this.initialize(params);
    if (method === 'check/evaluate') return this.evaluate(params, token);
    if (method !== 'shutdown')
      throw failure('unknownMethod', `There is no method ${method}. This provider offers check/evaluate.`);
    this.isShutDown = true;
    return null;
  }

  private onNotification(method: string, params: unknown): void {
    if (method === 'exit') setImmediate(() => process.stdout.write('', () => process.exit(0)));
    if (method === 'workspace/baselineChanged')
      this.baseline = messages.paramsOf(messages.baselineChanged, params).baseline;
    if (method !== 'initialized' || !this.checks) return;
    const { grantedPermissions, baseline = this.baseline } = messages.paramsOf(messages.initialized, params);
    [this.grant, this.baseline] = [grantedPermissions, baseline];
  }

  private initialize(params: unknown): object {
    if (this.checks) throw failure('invalidRequest', 'The provider is initialized already.');
    const { protocolVersion, workspace } = messages.paramsOf(messages.initialize, params);
    if (protocolVersion !== PROTOCOL)
      throw failure('unsupportedVersion', `This provider speaks ${PROTOCOL}, not ${protocolVersion}.`);
    this.checks = new CheckThread(() => workspace.root);
    this.baseline = workspace.baseline;
    return {
      serverInfo: { name: SOURCE, version, fingerprint: `sha256:${buildId()}` },
      capabilityFamilies: ['check'],
      capabilities: {
        check: {
          capabilityVersion: CAPABILITY_VERSION,
          diagnosticSources: [SOURCE],
          languages: LANGUAGES.flatMap(({ name }) => (name === 'typescript' ? [name, 'javascript'] : name)),
          scopes: ['changeset', 'workspace'],
          comparisons: ['introduced', 'all'],
          partialResults: false,
          incremental: false,
          unsupportedReporting: 'assessment-status',
          fixes: false,
        },
        transport: ['stdio'],
      },
      requestedPermissions: { read: ['**/*'], write: false, network: false },
    };
  }

  private async evaluate(params: unknown, token: CancellationToken): Promise<object> {
    const { checks, grant, baseline } = this;
    if (!checks || !grant) throw failure('notReady', 'Send initialize, and then initialized with a grant.');
    const request = messages.paramsOf(messages.evaluate, params);
    const { rev, dirty } = request.changeset.baseline;
    if (baseline && (rev !== baseline.rev || dirty !== baseline.dirty))
      throw failure('staleBaseline', `The changeset is not against the current baseline, ${baseline.rev}.`);

    const started = performance.now();
    const stop = new AbortController();
    const { signal } = stop;
    const { wallclockMs } = grant.resourceLimits ?? {};
    const timer = setTimeout(() => stop.abort(), Math.min(wallclockMs ?? Infinity, LONGEST_MS));
    if (token.isCancellationRequested) stop.abort();
    else token.onCancellationRequested(() => stop.abort());

    const host = new HostContent((method, argument) => this.callBack(method, argument, signal));
    const outcome = await evaluateChange(request, {
      grant,
      host,
      check: (given) => checks.run(given, { signal }),
    })
      .catch((error: unknown): EvaluationResult => {
        if (token.isCancellationRequested) throw failure('cancelled', 'The evaluation was cancelled.');
        if (signal.aborted)
          return { shortfalls: [{ reason: 'timed-out', detail: `The grant allows ${wallclockMs} ms.` }] };
        if (isStale(error)) throw failure('staleBaseline', messageOf(error));
        if (!(error instanceof Refusal)) throw error;
        return { shortfalls: [{ reason: 'error', detail: `${error.message} ${error.fix}` }] };
      })
      .finally(() => clearTimeout(timer));
    return assessmentOf(request, outcome, {
      blobs: [...host.served],
      elapsedMs: performance.now() - started,
    });
  }

  /** Sends a request to the host. On abort it rejects at once, because the host may never answer. */
  private async callBack(method: string, params: object, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const asking = new CancellationTokenSource();
    let fail: (error: Error) => void = () => undefined;
    const onAbort = (): void => fail(new Error('The evaluation was stopped.'));
    signal.addEventListener('abort', onAbort);
    try {
      return await new Promise((resolve, reject) => {
        fail = (error) => {
          asking.cancel();
          reject(error);
        };
        this.waiting.add(fail);
        this.connection.sendRequest(method, params, asking.token).then(resolve, reject);
      });
    } finally {
      this.waiting.delete(fail);
      signal.removeEventListener('abort', onAbort);
    }
  }

  private failCallbacks(why: string): void {
    for (const fail of this.waiting) fail(failure('unreadable', why));
  }
}
