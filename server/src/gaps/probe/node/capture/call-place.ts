import { fileURLToPath, pathToFileURL } from 'node:url';
import { isProjectFile, paths } from '../paths';
import type { SourceLocation } from '../../core/protocol';

const RealError = Error;

/** The innermost place in the project that a stack names. The runner's source maps apply, as to any stack. */
export function placeIn(root: string, stack: unknown): SourceLocation | undefined {
  const starts = [pathToFileURL(root).href, root, root.replaceAll(paths.sep, '/')];
  for (const frame of String(stack).split('\n')) {
    const start = starts.map((text) => frame.indexOf(text)).find((index) => index >= 0);
    const [, name, line, column] = /^(.+?)(?:\?[^/]*)?:(\d+):(\d+)\)?$/.exec(frame.slice(start)) ?? [];
    if (start === undefined || name === undefined || !/^\s+at /.test(frame)) continue;
    const file = name.startsWith('file:') ? fileURLToPath(name) : paths.resolve(name);
    if (isProjectFile(root, file) && paths.dirname(file) !== __dirname)
      return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

/** Reading a stack runs this, so where a test has put in its own, no stack is read. */
export function stackHook(): unknown {
  return Reflect.get(RealError, 'prepareStackTrace');
}

export function currentStack(): unknown {
  const limit = RealError.stackTraceLimit;
  RealError.stackTraceLimit = 24;
  const { stack } = new RealError();
  RealError.stackTraceLimit = limit;
  return stack;
}
