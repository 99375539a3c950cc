import childProcess, { ChildProcess } from 'node:child_process';
import { Server, Socket } from 'node:net';
import workerThreads, { type Worker, type WorkerOptions } from 'node:worker_threads';
import { intercept, isObject } from './intercept';

/** Notices what tests use beyond their own process, and hands variables to every process and thread they start. */
export class OutsideWorld {
  /** Added to the environment of each child, even of one that is given its own. */
  childVariables: Record<string, string> = {};
  private servers: Server[] = [];
  private children: ChildProcess[] = [];
  private threads: Worker[] = [];

  constructor(onUse: () => void) {
    intercept(Server.prototype, 'listen', (proceed, args, server) => {
      if (server instanceof Server) this.servers.push(server);
      if (addressIn(args)) onUse();
      return proceed();
    });
    // An addon, such as a database's, reaches files without `node:fs`.
    intercept(process, 'dlopen', (proceed) => {
      onUse();
      return proceed();
    });
    intercept(Socket.prototype, 'connect', (proceed, args) => {
      if (!this.servers.some((server) => portOf(server) === Number(addressIn(args.flat())))) onUse();
      return proceed();
    });
    intercept(ChildProcess.prototype, 'spawn', (proceed, [options], child) => {
      if (child instanceof ChildProcess) this.children.push(child);
      if (isObject(options) && Array.isArray(options.envPairs)) {
        options.envPairs = Object.entries(this.withVariables(fromPairs(options.envPairs))).map((pair) =>
          pair.join('='),
        );
      }
      onUse();
      return proceed();
    });
    for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
      intercept(childProcess, name, (proceed, args) => {
        onUse();
        const index = name !== 'execSync' && (Array.isArray(args[1]) || args.length > 2) ? 2 : 1;
        const options = isObject(args[index]) ? args[index] : {};
        const env = this.withVariables(isObject(options.env) ? options.env : process.env);
        return proceed([...args.slice(0, index), { ...options, env }]);
      });
    }
    const construct = (
      target: typeof Worker,
      [file, options]: [string, WorkerOptions?],
      subclass: Function,
    ): Worker => {
      const env = options?.env ?? process.env;
      const extended = typeof env === 'symbol' ? env : this.withVariables(env);
      const thread: Worker = Reflect.construct(target, [file, { ...options, env: extended }], subclass);
      this.threads.push(thread);
      return thread;
    };
    Reflect.set(workerThreads, 'Worker', new Proxy(workerThreads.Worker, { construct }));
  }

  /** Ends the children that are left. False if something stays that only ending the process would clear. */
  release(): boolean {
    for (const child of this.children.splice(0)) child.kill('SIGKILL');
    const running = this.threads.splice(0).some((thread) => thread.threadId >= 0);
    return !this.servers.splice(0).some((server) => server.listening) && !running;
  }

  private withVariables(env: Record<string, unknown>): Record<string, unknown> {
    const merged: Record<string, unknown> = { ...env, ...this.childVariables };
    const ours = this.childVariables.NODE_OPTIONS;
    const theirs = env.NODE_OPTIONS;
    if (ours && typeof theirs === 'string')
      merged.NODE_OPTIONS = theirs.includes(ours) ? theirs : `${ours} ${theirs}`;
    return merged;
  }
}

/** The port or pipe in the arguments of `listen` or `connect`. Port 0, "any free one", counts as none. */
function addressIn([first]: unknown[]): unknown {
  const address = isObject(first) ? (first.port ?? first.path) : first;
  return address === '0' ? 0 : address;
}

function portOf(server: Server): number | undefined {
  const address = server.address();
  return typeof address === 'object' ? address?.port : undefined;
}

function fromPairs(pairs: unknown[]): Record<string, string> {
  // On Windows a name can itself start with `=`.
  const split = (pair: string): [string, string] => [
    pair.slice(0, pair.indexOf('=', 1)),
    pair.slice(pair.indexOf('=', 1) + 1),
  ];
  return Object.fromEntries(pairs.map(String).map(split));
}
