import { intercept } from '../../../probe/core/intercept';
import { unnoted } from '../../../probe/node/worker/nondeterministic-sources';

const PACKAGE = 'source-map-support';
const OPTIONS = { environment: 'node', handleUncaughtExceptions: false };

type Hook = (error: Error, frames: NodeJS.CallSite[]) => unknown;

/** Maps stacks to the source as jest does, behind one hook that stays: a changed hook is assumed to be a test's. */
export interface Stacks {
  /** For when a file has another text. */
  forget(): void;
  serve(runtime: object, realm: typeof globalThis): void;
}

export function stacksFor(fromRunner: NodeJS.Require): Stacks {
  const usesPackage = PACKAGE in fromRunner('../package.json').dependencies;
  return usesPackage ? new SharedMaps(fromRunner) : keepJestsHook(fromRunner);
}

/** Later releases of jest 30 map stacks themselves, and only outside the realm. */
function keepJestsHook(fromRunner: NodeJS.Require): Stacks {
  const { SourceMapSupport } = fromRunner('@jest/source-map');
  let jests: Hook = new SourceMapSupport().boundFormatStackTrace;
  const steady: Hook = (error, frames) => jests(error, frames);
  Error.prepareStackTrace = steady;
  intercept(SourceMapSupport.prototype, 'install', (proceed) => {
    proceed();
    jests = Reflect.get(Error, 'prepareStackTrace');
    Error.prepareStackTrace = steady;
  });
  return { forget: () => undefined, serve: () => undefined };
}

/** Reads each source map once, where jest does so in every realm. */
class SharedMaps implements Stacks {
  private hook: Hook;
  private mapOf?: Function;

  constructor(private readonly fromRunner: NodeJS.Require) {
    // Jest's own instance sets its hook only once, which would otherwise be during the first run.
    fromRunner(PACKAGE).install(OPTIONS);
    this.hook = this.newHook();
    Error.prepareStackTrace = (error, frames) => this.hook(error, frames);
  }

  forget(): void {
    this.hook = this.newHook();
  }

  serve(runtime: object, realm: typeof globalThis): void {
    const install = (options: unknown): void => {
      this.mapOf = Object(options).retrieveSourceMap;
      realm.Error.prepareStackTrace = (error, frames) => this.hook(error, frames);
    };
    const file = this.fromRunner.resolve(PACKAGE);
    intercept(runtime, 'requireInternalModule', (proceed, [from, to]) =>
      // Jest 27 passes its name too.
      from === file && (to ?? PACKAGE) === PACKAGE ? { install } : proceed(),
    );
  }

  private newHook(): Hook {
    const { cache, resolve } = this.fromRunner;
    const [file, before] = [resolve(PACKAGE), Reflect.get(Error, 'prepareStackTrace')];
    const jests = cache[file];
    delete cache[file];
    this.fromRunner(PACKAGE).install({
      ...OPTIONS,
      retrieveSourceMap: (source: string) => this.mapOf?.(source),
    });
    cache[file] = jests;
    const hook: Hook = Reflect.get(Error, 'prepareStackTrace');
    Error.prepareStackTrace = before;
    // It sorts a map with random pivots, which would count as a test's use of chance.
    return (error, frames) => unnoted.during(() => hook(error, frames));
  }
}
