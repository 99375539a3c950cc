import fs from 'node:fs';
import { intercept, isObject } from '../core/intercept';
import { toDiskName, toPath } from './paths';

/** Reports each whole-file read through `node:fs`. Where `onRead` returns a text, the reader gets that. */
export function interceptReads(onRead: (file: string) => string | undefined): void {
  const standIn = ([target, options]: unknown[]): string | Buffer | undefined => {
    const file = toPath(target);
    const text = file === undefined ? undefined : onRead(toDiskName(file));
    if (text === undefined) return undefined;
    const encoding = isObject(options) ? options.encoding : options;
    const bytes = Buffer.from(text);
    return typeof encoding === 'string' && Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes;
  };
  intercept(fs, 'readFileSync', (proceed, args) => standIn(args) ?? proceed());
  intercept(fs.promises, 'readFile', async (proceed, args) => standIn(args) ?? proceed());
  intercept(fs, 'readFile', (proceed, args) => {
    const content = standIn(args);
    const callback = args.at(-1);
    return content === undefined || typeof callback !== 'function'
      ? proceed()
      : process.nextTick(callback, null, content);
  });
}
