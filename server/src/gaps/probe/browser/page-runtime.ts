import { AssertionWatch } from '../core/capture/assertions';
import { MutantRecorder } from '../core/capture/mutant-recorder';
import { FailureLog } from '../core/failure-log';
import { NondeterminismLog } from '../core/nondeterminism';
import type { Nondeterminism } from '../core/protocol';
import { Recorder } from '../core/recorder';
import { shiftClock } from '../core/search/other-time';
import { Search } from '../core/search/search';
import { Switchboard } from '../core/switchboard';
import type { TestEvents } from '../node/worker/runtime';
import { locateAssertion, nearestCaller } from './callers';
import { Network } from './network';
import type { PageJob, PageRun } from './protocol';
import { Sources } from './sources';

declare const navigator: { userAgent: string };

/** One run of one test file in a frame of a browser. The frame is thrown away after it, so nothing is reset. */
export class PageRuntime implements Omit<TestEvents, 'loaded'> {
  readonly assertions = new AssertionWatch();
  readonly network = new Network();
  private readonly switchboard = Switchboard.shared();
  private readonly nondeterminism = new NondeterminismLog(() => nearestCaller() === 'project');
  private readonly log: FailureLog;
  private readonly recorder?: Recorder;
  private readonly tracer?: MutantRecorder;
  private sources?: Sources;
  private search?: Search;
  private testsRun = 0;
  private usedByFailure?: Nondeterminism;

  /** Before any script of the page, so that the mutant is on for all of them. */
  constructor(private readonly job: PageJob) {
    const { mutant, addresses, records = !addresses } = job;
    this.switchboard.begin(mutant, records);
    this.log = new FailureLog(job);
    this.recorder = records ? new Recorder(this.switchboard) : undefined;
    this.tracer = mutant && new MutantRecorder(this.switchboard, mutant, {}, locateAssertion);
    this.assertions.listener = this.recorder ?? this.tracer;
  }

  get toEnd(): boolean {
    return this.log.goesOn;
  }

  /** Once the runner has loaded, and before the set-up files and the tests do. */
  begin(): void {
    const { addresses, isElsewhere, mutant, search, volatile } = this.job;
    const { network, nondeterminism } = this;
    if (addresses) network.allowOnly(addresses);
    const sources = (this.sources = new Sources({
      used: (source) => {
        this.recorder?.noteNondeterminism(source);
        nondeterminism.note(/random/i.test(source) ? 'random' : 'clock');
      },
      startedTimer: () => nondeterminism.note('timers'),
    }));
    if (isElsewhere) shiftClock(globalThis);
    if (!search) return;
    network.makeSealable();
    this.switchboard.search = this.search = new Search(search, mutant?.switch, this.switchboard, {
      volatile: [...volatile, navigator.userAgent],
      randomValues: () => sources.randomValues,
      refusals: () => network.refusals,
      forbidSideEffects: () => network.seal(),
      watchTimers: () => sources.watchDue(),
      // A page cannot change its time zone. The run that confirms a finding has another.
      goElsewhere: () => () => undefined,
    });
  }

  readonly started: TestEvents['started'] = (test, timeoutMs) => {
    this.testsRun++;
    this.nondeterminism.testStarted();
    this.tracer?.started(test.position);
    if (this.recorder) this.recorder.started(test, timeoutMs);
    else this.switchboard.endSegment();
  };

  readonly ended: TestEvents['ended'] = (test, timeoutMs) => {
    this.nondeterminism.testEnded();
    if (this.recorder) this.recorder.ended(test, timeoutMs);
    else this.tracer?.ended();
  };

  readonly failed: TestEvents['failed'] = (failure, isSummary) => {
    const { failures } = this.log;
    if (!this.log.takes(failure, isSummary)) return;
    if (failures.length === 0 && failure.kind === 'error') this.usedByFailure = this.nondeterminism.use;
    if (failure.kind === 'timeout') this.switchboard.noteTimeout();
    failures.push(this.tracer?.withAssertion(failure) ?? failure);
  };

  finish(): PageRun {
    this.search?.stop();
    const { failures } = this.log;
    const { endless, executed, loopMayBeFinite, served } = this.switchboard;
    if (endless) failures.unshift({ kind: 'endless', message: endless, test: failures[0]?.test });
    return {
      testsRun: this.testsRun,
      executed,
      loopMayBeFinite,
      failures,
      nondeterminism: endless ? undefined : this.usedByFailure,
      searched: this.search?.results,
      recording: this.recorder && { ...this.recorder.finish(), earlySwitches: [] },
      trace: failures.length === 0 ? this.tracer?.finish() : undefined,
      evaluated: [...served],
      refused: this.network.refused,
      readsDate: this.sources?.readsDate ?? false,
    };
  }
}
