// With `emitDecoratorMetadata`, the compiler writes the declared types of decorated members into the program.
import type { Node } from '@babel/types';
import type { Path } from '../../syntax';
import type { IndexedSource } from './indexed-source';

/** The names that such types consist of. The compiler keeps the import of one that is a class. */
export function namesInMetadata(file: IndexedSource): Set<string> {
  if (file.ofType('Decorator').length === 0) return new Set();
  return new Set(
    file.ofType('TSTypeReference').flatMap(({ node: { typeName }, parent }) => {
      const isWholeType = parent?.node.type === 'TSTypeAnnotation';
      return isWholeType && typeName.type === 'Identifier' && isDescribed(parent) ? typeName.name : [];
    }),
  );
}

/** The names of the classes that a module declares, and `default` if it exports one so. */
export function classesIn(file: IndexedSource): string[] {
  return file.ofType('ClassDeclaration').flatMap(({ node, parent }) => {
    const isDefault = parent?.node.type === 'ExportDefaultDeclaration';
    return [...(node.id ? [node.id.name] : []), ...(isDefault ? ['default'] : [])];
  });
}

function isDescribed(annotation: Path): boolean {
  let member = annotation.parent;
  while (member && /^(?:Identifier|AssignmentPattern|TSParameterProperty|\w+Pattern)$/.test(member.node.type))
    member = member.parent;
  if (!member?.node.type.startsWith('Class')) return false;
  const { node } = member;
  const isConstructor = node.type === 'ClassMethod' && node.kind === 'constructor';
  const parameters: Node[] = node.type === 'ClassMethod' ? node.params : [];
  return [isConstructor ? member.parent?.parent?.node : node, ...parameters].some(isDecorated);
}

function isDecorated(node: Node | undefined): boolean {
  return node !== undefined && 'decorators' in node && Boolean(node.decorators?.length);
}
