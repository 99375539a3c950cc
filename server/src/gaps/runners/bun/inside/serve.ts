import { intercept } from '../../../probe/core/intercept';
import type { PreloadSettings, ServedFiles } from '../../../probe/core/protocol';
import { interceptReads } from '../../../probe/node/file-reads';
import type { Guard } from '../../../probe/node/guard/guard';
import { isProjectFile } from '../../../probe/node/paths';
import { preloadVariables } from '../../../probe/node/preload-variables';
import { openReadLog } from '../../../probe/node/read-log';
import { readFileSync } from '../../../probe/node/real-fs';
import { escapePattern } from '../../script/escape-pattern';
import { bun, fromBun } from './api';
import { pathOf } from './guard-bun';

/** Makes bun load this text in place of each file. */
export function serve(served: ServedFiles, onLoad: (file: string) => void): void {
  const files = Object.keys(served).filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  if (files.length === 0) return;
  bun.plugin({
    name: 'ts-oracle',
    setup: (build) =>
      build.onLoad({ filter: new RegExp(`^(?:${files.map(escapePattern).join('|')})$`) }, ({ path }) => {
        onLoad(path);
        // Bun allows JSX in any JavaScript.
        return {
          contents: served[path] ?? '',
          loader: /\.[cm]?ts$/.test(path) ? 'ts' : path.endsWith('.tsx') ? 'tsx' : 'jsx',
        };
      }),
  });
}

/** `Bun.file` reads without `node:fs`. */
export function onFileOpened(note: (file: string) => void): void {
  intercept(bun, 'file', (proceed, [target]) => {
    const file = pathOf(target);
    if (file) note(file);
    return proceed();
  });
}

/** Serves the text of a fresh run, and notes what is read. Returns a function that notes what has been loaded. */
export function observe(settingsFile: string, guard: Guard | undefined): () => void {
  const { root, served, readLog = '' }: PreloadSettings = JSON.parse(readFileSync(settingsFile, 'utf8'));
  const log = openReadLog(readLog);
  const note = (file: string): void => (isProjectFile(root, file) ? log(file) : undefined);
  serve(served, note);
  onFileOpened(note);
  interceptReads((file) => (note(file), served[file]));
  if (guard) guard.children.variables = preloadVariables(settingsFile);
  return () => Object.keys(fromBun.cache).forEach(note);
}
