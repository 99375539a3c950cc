// The reporter of a fresh run.
import { describeError, kindOf } from '../../../probe/node/worker/failures';
import { isObject } from '../../../probe/core/intercept';
import type { Failure } from '../../../probe/core/protocol';

interface TestEvent {
  type: string;
  data: {
    name: string;
    nesting: number;
    file?: string;
    todo?: unknown;
    skip?: unknown;
    details?: { type?: string; error?: unknown };
    message?: string;
  };
}

const { stringify } = JSON;

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  const files = new Set<string>();
  const failures: Failure[] = [];
  let testsRun = 0;
  let printed = '';
  for await (const { type, data } of events) {
    if (type === 'test:stderr') printed = /^\w*Error\b.*/m.exec(data.message ?? '')?.[0] ?? printed;
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if ((type !== 'test:pass' && type !== 'test:fail') || data.skip !== undefined || data.todo !== undefined)
      continue;
    const { file = '', details: { error, type: kind } = {} } = data;
    // A file that fails outside its tests, or has none, is reported as a test of that name.
    const isFile = data.nesting === 0 && file.endsWith(data.name);
    files.add(file);
    if (kind !== 'suite' && !isFile) testsRun++;
    if (!isObject(error) || error.failureType === 'subtestsFailed') continue;
    const said = describeError(isFile && printed ? printed : (error.cause ?? error));
    const test = { position: '#0', titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name] };
    failures.push({ kind: kindOf(said.message), ...said, file, test });
  }
  yield stringify({ testFiles: [...files], testsRun, failures });
}
