import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Assertion } from '../../core/capture/assertions';
import { currentStack } from '../../core/current-stack';
import type { SourceLocation } from '../../core/protocol';
import { isProjectFile, paths, toDiskName } from '../paths';

const RealError = Error;

/** Finds where an assertion is written, unless a test has since set its own stack hook, which reading a stack would run. */
export function assertionLocator(root: string): (assertion: Assertion) => SourceLocation | undefined {
  const hook: unknown = Reflect.get(RealError, 'prepareStackTrace');
  return ({ origin }) =>
    Reflect.get(RealError, 'prepareStackTrace') === hook
      ? locationIn(root, origin?.stack ?? currentStack())
      : undefined;
}

/** The innermost location in the project that a stack names. The runner's source maps apply, as to any stack. */
function locationIn(root: string, stack: unknown): SourceLocation | undefined {
  const starts = [pathToFileURL(root).href, root, root.replaceAll(paths.sep, '/')];
  for (const frame of String(stack).split('\n')) {
    const start = starts.map((text) => frame.indexOf(text)).find((index) => index >= 0);
    const [, name, line, column] = /^(.+?)(?:\?[^/]*)?:(\d+):(\d+)\)?$/.exec(frame.slice(start)) ?? [];
    if (start === undefined || name === undefined || !/^\s+at /.test(frame)) continue;
    const file = toDiskName(name.startsWith('file:') ? fileURLToPath(name) : paths.resolve(name));
    if (isProjectFile(root, file) && paths.dirname(file) !== __dirname)
      return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}
