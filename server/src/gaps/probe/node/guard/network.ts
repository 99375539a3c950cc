import dgram from 'node:dgram';
import { Server, Socket } from 'node:net';
import { intercept, isObject } from '../../core/intercept';
import { toPath, toRealPath } from '../paths';
import { existsSync, readFileSync } from '../real-fs';
import { CHANGES } from './fs-changes';
import type { GuardedRun } from './guarded-run';

const THIS_MACHINE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1?|::ffff:127\.0\.0\.1|)$/i;
const WINDOWS_PIPE = /^[\\/]{2}[.?][\\/]pipe[\\/]/;

/** Guards the addresses that this thread connects or sends to, and notes those that it listens on. */
export class Network {
  private servers: Server[] = [];

  constructor(current: () => GuardedRun) {
    intercept(Server.prototype, 'listen', (proceed, args, server) => {
      if (!(server instanceof Server)) return proceed();
      const run = current();
      const { port, path } = addressIn(args);
      // Port 0 is any free one.
      run.usesSharedResources ||= Boolean(port || path);
      if (path && !WINDOWS_PIPE.test(path))
        for (const [file] of CHANGES.mkdir?.([path]) ?? []) run.write(file, 'file');
      this.servers.push(server);
      server.prependOnceListener('listening', () => noteListening(run, server.address()));
      const result = proceed();
      noteListening(run, server.address());
      return result;
    });
    intercept(Socket.prototype, 'connect', (proceed, args) => {
      const { port, host, path } = addressIn(args.flat());
      if (path) checkPipe(current(), path);
      else checkPort(current(), 'tcp', host, port);
      return proceed();
    });
    guardDatagrams(current);
  }

  /** The servers that a test worker has opened so far belong to its set-up. */
  forget(): void {
    this.servers = [];
  }

  /** False if a server is left, which only ending this process would clear. */
  release(): boolean {
    return !this.servers.splice(0).some((server) => server.listening);
  }
}

function guardDatagrams(current: () => GuardedRun): void {
  const { prototype } = dgram.Socket;
  intercept(prototype, 'bind', (proceed, _, socket) => {
    const run = current();
    if (socket instanceof dgram.Socket)
      socket.prependOnceListener('listening', () => noteListening(run, socket.address()));
    return proceed();
  });
  const check = ([port, host]: unknown[]): void =>
    checkPort(current(), 'udp', typeof host === 'string' ? host : '', Number(port));
  intercept(prototype, 'connect', (proceed, args) => (check(args), proceed()));
  intercept(prototype, 'send', (proceed, [, ...rest]) => {
    // Two numbers are an offset and a length. A socket that is connected takes no address.
    check(typeof rest[1] === 'number' ? rest.slice(2) : rest);
    return proceed();
  });
}

export function noteListening(run: GuardedRun, address: string | { port: number } | null): void {
  if (address === null || run.hasEnded) return;
  run.journal.note({
    event: 'listening',
    address: typeof address === 'string' ? pipeName(address) : String(address.port),
  });
}

export function checkPipe(run: GuardedRun, given: string): void {
  const name = pipeName(given);
  const isMissing = !WINDOWS_PIPE.test(name) && !name.startsWith('\0') && !existsSync(name);
  if (isMissing || run.isExempt(name) || name.includes('pipe\\ts-oracle-')) return;
  if (run.listensOn(name)) return;
  run.call({ kind: 'address', words: [name], paths: [] }, { subject: name });
}

export function checkPort(run: GuardedRun, protocol: 'tcp' | 'udp', host: string, port: number): void {
  // Node or the system rejects any other.
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return;
  const isHere = THIS_MACHINE.test(host);
  if (isHere && run.listensOn(String(port))) return;
  const { footprint, disposable } = run.settings;
  if (isHere && footprint && !disposable && isUnused(protocol, port)) return;
  const name = isHere ? 'localhost' : host.toLowerCase();
  run.call({ kind: 'address', words: [name, String(port)], paths: [] }, { subject: `${name}:${port}` });
}

/** Only Linux tells that without being asked to connect. A port can still lead to a container, or to Windows around WSL. */
function isUnused(protocol: 'tcp' | 'udp', port: number): boolean {
  const tables = [`/proc/net/${protocol}`, `/proc/net/${protocol}6`].filter((table) => existsSync(table));
  if (tables.length === 0 || ['/run/WSL', '/run/docker.sock', '/run/podman'].some(existsSync)) return false;
  const local = new RegExp(`^ *\\d+: \\w+:${port.toString(16).padStart(4, '0')} `, 'im');
  return !tables.some((table) => local.test(readFileSync(table, 'utf8')));
}

function pipeName(given: string): string {
  return WINDOWS_PIPE.test(given) || given.startsWith('\0') ? given : toRealPath(toPath(given) ?? given);
}

/** In the arguments of `listen` or `connect`. */
function addressIn([first, second]: unknown[]): { port: number; host: string; path?: string } {
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const { port, host, path } = isObject(first) ? first : { port: first, host: second, path: isPath && first };
  return {
    port: typeof port === 'number' || typeof port === 'string' ? Number(port) : 0,
    host: typeof host === 'string' ? host : '',
    path: typeof path === 'string' ? path : undefined,
  };
}
