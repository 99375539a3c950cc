// Angular's compiler finds a class's inputs, outputs and queries by the calls that initialise its fields.
import type { Node, Program } from '@babel/types';
import { textOf, walk, type ParsedSource } from '../../syntax';
import { oncePerSource } from './once-per-source';

const PACKAGE = /^@angular\/core(?:\/rxjs-interop)?$/;
/** For each function, how many of its first arguments the compiler leaves to run time. */
const RUN_TIME_ARGUMENTS = new Map(
  Object.entries({
    input: 1,
    model: 1,
    output: 0,
    outputFromObservable: 1,
    viewChild: 0,
    viewChildren: 0,
    contentChild: 0,
    contentChildren: 0,
  }),
);

/** The nodes that must stay as they are written. A node inside one may still be mutated, unless it is listed too. */
export const angularSignalsIn = oncePerSource((source: ParsedSource): Set<Node> => {
  const fixed = new Set<Node>();
  const names = importedNames(source.program);
  if (names.size === 0) return fixed;
  // A function among the options, such as a `transform`, is only called at run time.
  const fix = (root: Node, except: Node[]): void =>
    walk(root, ({ node }) => {
      if (except.includes(node)) return false;
      fixed.add(node);
      return !node.type.includes('Function');
    });
  walk(source.program, ({ node }) => {
    const value =
      node.type === 'ClassProperty' || node.type === 'ClassPrivateProperty' ? node.value : undefined;
    let call = value;
    while (call?.type === 'TSAsExpression' || call?.type === 'TSSatisfiesExpression') call = call.expression;
    if (!value || call?.type !== 'CallExpression') return true;
    const callee = textOf(source, call.callee).replace(/\s/g, '');
    const free = RUN_TIME_ARGUMENTS.get(names.get(callee.replace(/\.required$/, '')) ?? '');
    if (free !== undefined) fix(value, call.arguments.slice(0, callee.endsWith('.required') ? 0 : free));
    return true;
  });
  return fixed;
});

/** Angular's name for each function, by how the file writes it. */
function importedNames({ body }: Program): Map<string, string> {
  const specifiers = body.flatMap((node) =>
    node.type === 'ImportDeclaration' && PACKAGE.test(node.source.value) ? node.specifiers : [],
  );
  return new Map(
    specifiers.flatMap((specifier): [string, string][] => {
      const { name } = specifier.local;
      if (specifier.type !== 'ImportSpecifier')
        return [...RUN_TIME_ARGUMENTS.keys()].map((own) => [`${name}.${own}`, own]);
      return specifier.imported.type === 'Identifier' ? [[name, specifier.imported.name]] : [];
    }),
  );
}
