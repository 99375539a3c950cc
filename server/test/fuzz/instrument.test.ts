import * as fc from 'fast-check';
import { parseSource, walk } from '../../src/syntax';
import { assertFaithful, assertMarkersHold, behaviour } from '../support/faithful';
import { seeded } from '../support/fuzz';
import { programs } from './programs';
import { describeStress } from '../support/versions';

/** Gaps that are left out, and line breaks for semicolons, make some texts no program. */
async function isProgram(text: string, file: string) {
  try {
    parseSource(file, text);
    return !(await behaviour(text, file)).includes('SyntaxError');
  } catch {
    return false;
  }
}

/** A copy of one must keep its line breaks. */
function hasTaggedTemplate(text: string, file: string) {
  const types = new Set<string>();
  walk(parseSource(file, text).program, ({ node }) => void types.add(node.type));
  return types.has('TaggedTemplateExpression');
}

describeStress('fuzzing: the instrumenter', () => {
  for (const file of ['a.js', 'a.ts'])
    it(`is faithful on generated programs in ${file}`, async () => {
      const property = fc.asyncProperty(programs({ typed: file === 'a.ts' }), async (text) => {
        fc.pre(await isProgram(text, file));
        // esbuild reads on after `n++` and a line break, where the language ends the statement.
        fc.pre(
          file === 'a.js' || !/(?:\+\+|--)\s*\n\s*[[(`]/.test(text.replace(/\/\/ c|\/\*|\*\/| c /g, '')),
        );
        await assertFaithful(text, file, !hasTaggedTemplate(text, file));
        await assertMarkersHold(text, file);
      });
      await fc.assert(property, seeded(100));
    });
});
