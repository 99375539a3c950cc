// Loaded into each Node process of a test script. A check ends at once, and so does a runner that is watched for, once it
// has noted how it was called.
import { isMainThread } from 'node:worker_threads';
import { existsSync, openSync, readFileSync, writeSync } from '../../probe/node/real-fs';
import { programNamed } from '../script/program-name';
import { kindOfStep } from '../script/step-kinds';
import { WATCH_VARIABLE, type Watch } from './seen-call';

const { execArgv, argv, env } = process;
const watch: Watch | null = JSON.parse(env[WATCH_VARIABLE] ?? 'null');
const [, main = '', ...args] = argv;
const call = execArgv.includes('--test')
  ? { program: 'node', args: [...execArgv, ...argv.slice(1)], nodeArgs: [] }
  : { program: main.includes('node_modules') ? programNamed(main) : '', args, nodeArgs: execArgv };
const isRunner =
  watch?.programs.includes(call.program) && (call.program !== 'tsx' || args.includes('--test'));
const script = env.npm_lifecycle_event ?? '';
// Where the real tests run, they may start a linter themselves.
const isInner = env.TS_ORACLE_IN_SCRIPT === script;

if (isMainThread && watch && isRunner) {
  const { log, hold } = watch;
  writeSync(openSync(log, 'a'), `${JSON.stringify({ ...call, folder: process.cwd(), variables: env })}\n`);
  const isHeld = hold?.call === readFileSync(log, 'utf8').split('\n').length - 1;
  if (isHeld) while (existsSync(hold.file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  process.exit(0);
}
const isCheck = call.program !== 'vitest' && kindOfStep({ ...call, script }) === 'check';
if (isMainThread && isCheck && (watch || !isInner)) process.exit(0);
if (!/^(?:np[mx]|pnpm|yarn)\b/.test(programNamed(main))) env.TS_ORACLE_IN_SCRIPT = script;
