// Bun has ways to the disk, to programs and to servers that do not go through Node's modules.
import { hashText } from '../../../probe/core/capture/print-value';
import { intercept, isObject } from '../../../probe/core/intercept';
import { guardNative } from '../../../probe/node/guard/addons';
import { CHANGES } from '../../../probe/node/guard/fs-changes';
import type { Guard } from '../../../probe/node/guard/guard';
import { checkPipe, checkPort, noteListening } from '../../../probe/node/guard/network';
import { toPath } from '../../../probe/node/paths';
import { bun, fromBun } from './api';

export function guardBun(guard: Guard): void {
  guardFiles(guard);
  guardPrograms(guard);
  guardNetwork(guard);
  const sqlite: object = fromBun('bun:sqlite');
  guardNative(sqlite, 'bun:sqlite', () => guard.current);
}

/** A file of bun's, or what `node:fs` takes for a path. */
export function pathOf(target: unknown): string | undefined {
  return toPath(target instanceof Blob ? Reflect.get(target, 'name') : target);
}

function guardFiles(guard: Guard): void {
  const change = (name: string, file: string | undefined, ...args: unknown[]): void => {
    for (const [changed, extent] of file ? (CHANGES[name]?.([file, ...args]) ?? []) : [])
      guard.current.write(changed, extent);
  };
  // Bun makes the folders that are missing.
  const write = (target: unknown): void => {
    change('mkdir', pathOf(target), { recursive: true });
    change('writeFile', pathOf(target));
  };
  const files: object = Object.getPrototypeOf(bun.file('.'));
  intercept(bun, 'write', async (proceed, [target]) => (write(target), proceed()));
  intercept(bun, 'mmap', (proceed, [target]) => (write(target), proceed()));
  intercept(files, 'write', async (proceed, _, self) => (write(self), proceed()));
  intercept(files, 'writer', (proceed, _, self) => (write(self), proceed()));
  for (const name of ['delete', 'unlink'])
    intercept(files, name, async (proceed, _, self) => (change('unlink', pathOf(self)), proceed()));
  intercept(bun, 'build', async (proceed, [options]) => {
    const { outdir, entrypoints } = Object(options);
    // The bundler reads the source from disk, as another program does.
    guard.children.checked('bun build', [...[entrypoints ?? []].flat(), ...(outdir ? [outdir] : [])], {});
    return proceed();
  });
}

function guardPrograms({ children }: Guard): void {
  for (const name of ['spawn', 'spawnSync'])
    intercept(bun, name, (proceed, [first, second]) => {
      const options: Record<string, unknown> = Array.isArray(first)
        ? { ...Object(second), cmd: first }
        : Object(first);
      const [file, ...args] = [options.cmd].flat();
      return proceed([{ ...options, env: children.checked(file, args, options) }]);
    });
  const { $: shell } = bun;
  let folder: unknown;
  intercept(shell, 'cwd', (proceed, [given]) => ((folder = given), proceed()));
  intercept(bun, '$', (proceed, [strings, ...values]) => {
    const line = String.raw(
      Object(strings),
      ...values.map((value) => pathOf(value instanceof Blob && value) ?? [value].flat().join(' ')),
    );
    const command = proceed();
    let cwd = folder;
    intercept(Object(command), 'cwd', (change, [given]) => ((cwd = given), change()));
    // A command starts when it is first awaited, by when its folder is known.
    let isChecked = false;
    for (const start of ['then', 'run'])
      intercept(Object(command), start, (go) => {
        if (!isChecked) children.checked(line, [], { cwd, shell: true });
        isChecked = true;
        return go();
      });
    return command;
  });
}

function guardNetwork(guard: Guard): void {
  const checkUrl = (target: unknown): void => {
    const text = String(target instanceof Request ? target.url : target);
    if (!URL.canParse(text) || !/^(?:http|ws)s?:/.test(text)) return;
    const { hostname, port, protocol } = new URL(text);
    checkPort(
      guard.current,
      'tcp',
      hostname.replace(/^\[|\]$/g, ''),
      Number(port || (protocol.endsWith('s:') ? 443 : 80)),
    );
  };
  intercept(globalThis, 'fetch', async (proceed, [target, options]) => {
    if (isObject(options) && typeof options.unix === 'string') checkPipe(guard.current, options.unix);
    else checkUrl(target);
    return proceed();
  });
  const constructing = (owner: object, name: string, check: (args: unknown[]) => void): void => {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== 'function') return;
    const construct = (target: Function, args: unknown[], subclass: Function): object => (
      check(args),
      Reflect.construct(target, args, subclass)
    );
    Reflect.set(owner, name, new Proxy(original, { construct }));
  };
  constructing(globalThis, 'WebSocket', ([target]) => checkUrl(target));
  intercept(bun, 'connect', async (proceed, [options]) => {
    const { unix, hostname = '', port } = Object(options);
    if (unix) checkPipe(guard.current, unix);
    else checkPort(guard.current, 'tcp', hostname, Number(port));
    return proceed();
  });
  for (const name of ['serve', 'listen'])
    intercept(bun, name, (proceed, [options]) => {
      const { unix, port: asked } = Object(options);
      guard.current.usesSharedResources ||= asked !== 0;
      const server = proceed();
      noteListening(guard.current, unix ?? { port: Object(server).port });
      return server;
    });

  // These clients are native. Each may be used only if the tests use it, and made only with the address that they give.
  const useClient = (name: string, address: unknown = ''): void => {
    const subject = `Bun.${name}`;
    const where = typeof address === 'string' ? address : JSON.stringify(address);
    guard.current.call(
      { kind: 'address', words: [subject, String(hashText(where))], paths: [] },
      { subject },
    );
  };
  for (const name of ['SQL', 'RedisClient', 'S3Client'])
    constructing(bun, name, ([address]) => useClient(name, address));
  intercept(bun, 'sql', (proceed) => (useClient('sql'), proceed()));
}
