import type { Checker, Node } from '../compilers/checker';
import type { Brand } from '../model';
import { rangeOfDeclaration } from './nodes';

const HELPER_NAME = /(?:^|\.)\$?(?:brand(?:ed)?|tagged|opaque|nominal|flavou?r(?:ed)?)$/i;

/** For an alias that the checker cannot resolve, such as `Tagged<string, 'Id'>` before type-fest is installed. */
export function guessBrand(checker: Checker, alias: Node): Brand | undefined {
  const { Syntax } = checker.enums;
  const { name, type } = alias;
  if (alias.kind !== Syntax.TypeAliasDeclaration || !name || !type || alias.typeParameters) return undefined;
  const isHelper = (node: Node): boolean => HELPER_NAME.test(node.typeName?.getText() ?? '');
  const members = type.kind === Syntax.IntersectionType ? Array.from(type.types ?? []) : [type];
  const helper = members.find(isHelper);
  const base = members.find((member) => !isHelper(member)) ?? helper?.typeArguments?.[0];
  if (!helper || !base) return undefined;
  return {
    name: name.getText(),
    base: base.getText(),
    heuristic: true,
    declaration: rangeOfDeclaration(alias),
  };
}
