import assert from 'node:assert/strict';
import { runnableIn } from '../support/mutants';

/** For the mutants in a function's body, without the one that empties it. */
const kindsIn = (body: string) => [
  ...new Set(
    runnableIn(`export function f(a, b) { ${body}\n return a }`)
      .slice(1)
      .map(({ facts }) => facts.minor),
  ),
];

describe('a minor gap', () => {
  for (const [kind, ...bodies] of [
    [
      'logging',
      'console.warn(`bad ${a.trim()}`, { b })',
      "this.logger?.error('no', a.map((one) => one.id))",
      "if (a > b) { log('more') } else debug('less')",
      "a && process.emitWarning('old')",
      "const text = a ? 'x' : 'y'; console.log(text)",
      'for (const one of a) requestLogger.info(one + 1)',
    ],
    ['timeout', 'const timeoutMs = a ?? 5 * 1000', 'b = { timeout: Math.min(a * 2, 9) }'],
    [
      'development',
      "if (process.env.NODE_ENV !== 'production' && !a) throw new Error('x')",
      'if (import.meta.env.DEV) check(a + 1)',
      'if (__DEV__) { b.seen = true }',
    ],
    ['capacity', 'b = { highWaterMark: a * 2 }'],
    [
      'exhaustiveness',
      'switch (a) { default: assertNever(a) }',
      "switch (a) { default: { const rest: never = a; throw new Error('x') } }",
    ],
    [
      undefined,
      'b = Math.log(a + 1)',
      'b = log(a + 1)',
      "log.push('entry')",
      "auditLogger.info('paid')",
      "logIn('me')",
      'console.log(b++)',
      'const timeout = setTimeout(() => b(1 + a))',
      'const hasTimeout = a > 0',
      'const delay = a - b; b.late = delay',
      "if (process.env.NODE_ENV === 'production') secure(a)",
      'if (a || __DEV__) check(a)',
      "throw new Error('no')",
    ],
  ] as const) {
    for (const body of bodies)
      it(`is ${kind ?? 'not'} in ${body}`, () => assert.deepEqual(kindsIn(body), [kind]));
  }

  for (const [body, ...labels] of [
    ['const wait = a * 2; setTimeout(() => b(a - 1), wait)', '* → /'],
    ["if (!save(a)) console.error('lost')", "skip console.error('lost')", "'lost' → ''"],
    ["if (a) { console.error('x'); return }", "skip console.error('x')", "'x' → ''"],
    ["const text = 'x'; console.log(text); b.text = text", 'skip console.log(text)'],
    ['const next = ++b.count; console.log(next)', 'skip console.log(next)'],
    ["if (isDev) return 'admin'", "'admin' → ''"],
  ]) {
    it(`leaves out what decides more in ${body}`, () => {
      const minor = runnableIn(`export function f(a, b) { ${body} }`).filter(({ facts }) => facts.minor);
      assert.deepEqual(
        minor.map(({ mutant }) => mutant.label),
        labels,
      );
    });
  }
});
