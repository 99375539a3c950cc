import { intercept } from '../../../probe/core/intercept';
import type { ServedFiles } from '../../../probe/core/protocol';
import { escapePattern } from '../../script/escape-pattern';
import { bun } from './api';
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
