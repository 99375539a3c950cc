// A fake that the test file writes by hand keeps no record of its calls, so a template spies on it.
import type { Node } from '@babel/types';
import { isHidden } from '../read/callables';
import { nameOf } from '../read/imports';
import { keyName, valuesIn } from '../read/names';
import { suitesDownTo, type Suite } from '../read/test-file';
import type { TestFileLayout } from './slots';

const MAX_SPIES = 3;

/** `spyOn` is the function as the file calls it. Only a fake that a hook makes anew for each test needs no clean-up. */
export function spiesFor(
  { module }: TestFileLayout,
  suite: Suite,
  spyOn: string | undefined,
): { name: string; code: string }[] {
  const chain = suitesDownTo(suite);
  const statements = chain.flatMap((own) => own.statements);
  const inHooks = new Set(chain.flatMap(({ before }) => before.flatMap((hook) => [...valuesIn(hook)])));
  const taken = valuesIn(module.program);
  const variables = statements.flatMap((own) =>
    own.type === 'VariableDeclaration' && own.kind === 'let' ? own.declarations : [],
  );
  const spies = variables.flatMap(({ id }) => {
    const fake = statements.find((own) => own.type === 'ClassDeclaration' && own.id?.name === typeNameOf(id));
    const members = fake?.type === 'ClassDeclaration' && inHooks.has(nameOf(id)) ? fake.body.body : [];
    return members.flatMap((member) => {
      const method =
        member.type === 'ClassMethod' && member.kind === 'method' && !member.static && !isHidden(member)
          ? keyName(member)
          : undefined;
      const name = `${method}Spy`;
      const quote = module.text.includes("from '") ? "'" : '"';
      return method && spyOn && !taken.has(name)
        ? { name, code: `const ${name} = ${spyOn}(${nameOf(id)}, ${quote}${method}${quote})` }
        : [];
    });
  });
  return spies.slice(0, MAX_SPIES);
}

function typeNameOf(id: Node): string | undefined {
  const annotation =
    id.type === 'Identifier' && id.typeAnnotation?.type === 'TSTypeAnnotation'
      ? id.typeAnnotation
      : undefined;
  return annotation?.typeAnnotation.type === 'TSTypeReference'
    ? nameOf(annotation.typeAnnotation.typeName)
    : undefined;
}
