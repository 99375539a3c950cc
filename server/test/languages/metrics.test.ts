import assert from 'node:assert/strict';
import { metricsOf } from '../../src/checks/file/functions';
import { parseText } from '../../src/checks/reading';
import { checkTexts, listed } from '../support/checks';

/** For each function: its name, lines, parameters, nesting and cyclomatic complexity. */
const CASES: [file: string, text: string, expected: string[]][] = [
  [
    'a.py',
    'class A:\n  def f(self, a, /, *b, c=1, **d):\n    """One.\n    Two."""\n    return a',
    ['A.f 2 4 0 1'],
  ],
  [
    'a.py',
    'def f(a):\n  if a and b or c: pass\n  elif d: pass\n  else:\n    with e: g if h else i',
    ['f 5 1 2 6'],
  ],
  ['a.py', 'def f():\n  try: [a for a in b if a]\n  except A: pass\n  finally: pass', ['f 4 0 1 4']],
  ['a.py', 'def f():\n  match a:\n    case 1 if b: pass\n    case _: pass', ['f 4 0 1 3']],
  [
    'a.py',
    'def f():\n  def g(): a or b\n  h(lambda c: c or d)',
    ['f 3 0 0 1', 'f.g 1 0 0 2', 'f › lambda c: 1 1 0 2'],
  ],
  [
    'a.go',
    'package a\nfunc (s *S[T]) F(a, b int, c ...string) { if a && b {} else if c {} else {} }',
    ['S.F 1 3 1 4'],
  ],
  [
    'a.go',
    'package a\nfunc f() { for { switch { case 1, 2: default: }; select { case <-a: } } }',
    ['f 1 0 2 4'],
  ],
  [
    'a.go',
    'package a\nvar f = func(int, string) { go func() { if a {} }() }',
    ['f 1 2 0 1', 'f › func 1 0 1 2'],
  ],
  [
    'a.rs',
    'impl<T> A for B<T> { fn f(&self, a: &&u8) { if a && b {} else if let C = c? {} else {} } }',
    ['B.f 1 1 1 4'],
  ],
  [
    'a.rs',
    'fn f() { loop { match a { 1 if b => {}, 2 | 3 => {}, _ => {} } } let A = c else { return }; }',
    ['f 1 0 2 6'],
  ],
  ['a.rs', 'mod m { fn f() { g(|| a || b) } }', ['m.f 1 0 0 1', 'm.f › || 1 0 0 2']],
];

describe('what the complexity rules measure in other languages', () => {
  for (const [file, text, expected] of CASES) {
    it(JSON.stringify(text), async () => {
      const parsed = await parseText(file, text);
      assert.ok('code' in parsed);
      assert.deepEqual(
        metricsOf(parsed.code).map((one) =>
          [one.name, one.lines, one.parameters, one.nesting, one.cyclomatic].join(' '),
        ),
        expected,
      );
    });
  }
});

describe('a formatter that adds braces, or takes away a backslash', () => {
  const steps = (line: string) => `${line}\n`.repeat(97);
  for (const [file, before, after] of [
    [
      'a.rs',
      `fn f() {\n${steps('g();')}h(|a| a.b());\n}`,
      `fn f() {\n${steps('g();')}h(|a| {\na.b()\n});\n}`,
    ],
    ['a.py', `def f():\n${steps(' g()')} a = b + \\\n 1`, `def f():\n${steps(' g()')} a = (\n b + 1\n )`],
  ]) {
    it(`introduces no length in ${file}`, async () => {
      assert.deepEqual(listed(await checkTexts({ [file]: before }, { [file]: after }, { all: true })), [
        `old complexity/length ${file}:1`,
      ]);
    });
  }
});
