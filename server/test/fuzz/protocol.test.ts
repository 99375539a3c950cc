import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import * as fc from 'fast-check';
import { typedProject } from '../support/compilers';
import { seeded } from '../support/fuzz';
import { describeStress } from '../support/versions';

const CODE = [
  'const a = ',
  'a.',
  'class A<',
  '/** @deviates spec://',
  '*/',
  'import "',
  'as any',
  '\uFEFF',
  '\uD83D',
  ...Array.from('{}()<>`1;\n\r\u2028\0😀'),
];
const anyJson = fc.jsonValue({ maxDepth: 2 });
const mostly = <Value>(usual: fc.Arbitrary<Value>) => fc.oneof({ arbitrary: usual, weight: 12 }, anyJson);

const file = mostly(
  fc.oneof(
    { arbitrary: fc.constantFrom('src/a.ts', 'src/new.tsx', 'b.js'), weight: 3 },
    fc
      .string({
        unit: fc.constantFrom(
          'src',
          'a.ts',
          'tsconfig.json',
          'x'.repeat(300),
          '\uD83D',
          ...Array.from('/\\. *%#\n\0'),
        ),
        maxLength: 4,
      })
      .map((name) => `./src/${name}`),
  ),
);
const content = mostly(fc.string({ unit: fc.constantFrom(...CODE) }));
const place = fc.oneof({ arbitrary: fc.nat(3), weight: 6 }, fc.maxSafeInteger());
const position = mostly(fc.record({ line: fc.oneof(fc.constant(1), place), character: place }));
const PARAMS = {
  update: fc.record({ file, content: fc.option(content) }),
  validate: fc.record({ file, content }, { requiredKeys: ['file'] }),
  scope: fc.record({ file, content, position }, { requiredKeys: ['file'] }),
  type: fc.record({ file, content, position }, { requiredKeys: ['file', 'position'] }),
  complete: fc.record(
    { file, content, position, prefix: content, max: place },
    { requiredKeys: ['file', 'position'] },
  ),
};
const request = fc
  .oneof(
    ...Object.entries(PARAMS).map(([op, params]) =>
      fc.record({
        proto: mostly(fc.constant(1)),
        id: anyJson,
        op: mostly(fc.constant(op)),
        params: mostly<object>(params),
      }),
    ),
  )
  .map((frame) => Buffer.from(JSON.stringify(frame)));
const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
const line = fc.oneof(
  { arbitrary: request, weight: 8 },
  fc
    .tuple(request, fc.nat(), fc.uint8Array())
    .map(([whole, at, bytes]) =>
      Buffer.concat([whole.subarray(0, 1 + (at % whole.length)), bytes.filter((byte) => byte !== 10)]),
    ),
  fc
    .constantFrom('id', 'op', 'params')
    .map((key) => Buffer.from(`{"proto":1,"op":"type","${key}":${nested}}`)),
);

function idIn(text: string) {
  try {
    return JSON.parse(JSON.stringify(JSON.parse(text).id ?? null));
  } catch {
    return null;
  }
}

describeStress('fuzzing: the line protocol', () => {
  for (const version of ['5.9', '7.1'])
    it(`answers each line with one frame, and no line crashes TypeScript ${version}`, async () => {
      const project = typedProject(version, { 'src/a.ts': 'export const a = { b: 1 };\na.b;\n' });
      const { child, output, done } = project.start(['serve']);
      const frames = createInterface(child.stdout)[Symbol.asyncIterator]();
      child.stdin.on('error', () => undefined);
      let answered = 0;
      const property = fc.asyncProperty(line, fc.nat(), async (bytes, cut) => {
        // In two pieces, which may part the bytes of one character.
        await new Promise((written) => child.stdin.write(bytes.subarray(0, cut % bytes.length), written));
        child.stdin.write(Buffer.concat([bytes.subarray(cut % bytes.length), Buffer.from('\n')]));
        const { value } = await frames.next();
        assert.ok(value, output.stderr.slice(-1000));
        const { proto, id, ok, error } = JSON.parse(value);
        assert.deepEqual([proto, id], [1, idIn(bytes.toString().trim())]);
        if (ok) answered++;
        else
          assert.ok(
            error.kind === 'protocol' && error.detail && error.recipe,
            `${bytes.toString()}\n${value}`,
          );
      });
      // What the session holds depends on all earlier lines, so a failure cannot be shrunk.
      await fc.assert(property, { ...seeded(300), endOnFailure: true }).finally(() => child.stdin.end());
      assert.equal((await done).code, 0);
      assert.ok((await frames.next()).done);
      assert.ok(answered > 30, `only ${answered} requests were valid`);
    });
});
