// Tells from the stack whose code is running. A page loads each module from a URL that shows its file.
import { anyRunner } from '../../runners/patterns';
import type { Assertion } from '../core/capture/assertions';
import { currentStack } from '../core/current-stack';
import type { SourceLocation } from '../core/protocol';

const FRAME = /(https?:\/\/\S+?):(\d+):(\d+)\)?$/;
/** The runner's scripts are in the page itself, below a path of its own, or in its packages, which may be bundled. */
const RUNNER = new RegExp(
  String.raw`^\w+://[^/]+/(?:\?|__)|/node_modules/(?:${anyRunner('packages')})/|/deps/(?:@vitest|vitest)[^/]*$`,
);
const PACKAGE = /\/node_modules\/|\/deps\/[^/]+\?v=/;

/** The probe is not loaded from a URL, so it has no frame here. */
function framesIn(stack: unknown): SourceLocation[] {
  return String(stack)
    .split('\n')
    .flatMap((frame) => {
      const [, file, line, column] = FRAME.exec(frame) ?? [];
      return file ? { file, line: Number(line), column: Number(column) } : [];
    });
}

function callerOf({ file }: SourceLocation): 'project' | 'package' | 'runner' {
  return RUNNER.test(file) ? 'runner' : PACKAGE.test(file) ? 'package' : 'project';
}

export function nearestCaller(): ReturnType<typeof callerOf> {
  const [nearest] = framesIn(currentStack());
  return nearest ? callerOf(nearest) : 'runner';
}

/** Whether the project's code has called what is running, however indirectly. */
export function isCalledByProject(): boolean {
  return (
    framesIn(currentStack())
      .map(callerOf)
      .find((caller) => caller !== 'package') === 'project'
  );
}

export function locateAssertion({ origin }: Assertion): SourceLocation | undefined {
  return framesIn(origin?.stack ?? currentStack()).find((frame) => callerOf(frame) === 'project');
}
