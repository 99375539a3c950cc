// Loaded into each Node process below a wrapper. A test runner notes how it was called, and then runs no test.
import { isMainThread } from 'node:worker_threads';
import { existsSync, openSync, writeSync } from '../../probe/node/real-fs';
import { programNamed } from '../script/program-name';
import { WATCH_VARIABLE, type WatchedPrograms } from './seen-call';

const { programs, log, hold }: WatchedPrograms = JSON.parse(process.env[WATCH_VARIABLE] ?? '{"programs":[]}');
const { execArgv, argv, env } = process;
const [, script = '', ...args] = argv;
const call = execArgv.includes('--test')
  ? { program: 'node', args: [...execArgv, ...argv.slice(1)], nodeArgs: [] }
  : { program: script.includes('node_modules') ? programNamed(script) : '', args, nodeArgs: execArgv };

if (isMainThread && programs.includes(call.program) && (call.program !== 'tsx' || args.includes('--test'))) {
  writeSync(openSync(log, 'a'), `${JSON.stringify({ ...call, folder: process.cwd(), variables: env })}\n`);
  while (existsSync(hold)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  process.exit(0);
}
