import type { Node } from '@babel/types';
import { boundBy, isFunction, walk, type Path } from '../../syntax';

const declared = new WeakMap<Node, Set<string>>();

/** The nearest node at or around `path` that declares `name`. A global has none. */
export function scopeOf(path: Path, name: string): Path | undefined {
  let child: Path | undefined;
  for (let at: Path | undefined = path; at; child = at, at = at.parent) {
    // These children are evaluated outside their parent's scope.
    if (child && ['discriminant', 'key', 'decorators'].includes(child.key)) continue;
    const names = declared.get(at.node) ?? new Set(namesIn(at.node));
    declared.set(at.node, names);
    if (names.has(name)) return at;
  }
  return undefined;
}

function namesIn(node: Node): string[] {
  if (isFunction(node)) {
    const own = node.type === 'FunctionExpression' && node.id ? [node.id] : [];
    const parameters = node.params.map((one) => (one.type === 'TSParameterProperty' ? one.parameter : one));
    return [...namesOf([...own, ...parameters]), ...hoistedIn(node.body)];
  }
  switch (node.type) {
    case 'Program':
    case 'StaticBlock':
    case 'TSModuleBlock':
      return [...node.body.flatMap(lexicalNames), ...hoistedIn(node)];
    case 'BlockStatement':
      return node.body.flatMap(lexicalNames);
    case 'SwitchStatement':
      return node.cases.flatMap(({ consequent }) => consequent.flatMap(lexicalNames));
    case 'ForStatement':
      return lexicalNames(node.init);
    case 'ForInStatement':
    case 'ForOfStatement':
      return lexicalNames(node.left);
    case 'CatchClause':
      return namesOf(node.param ? [node.param] : []);
    default:
      return [];
  }
}

function lexicalNames(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return lexicalNames(node.declaration);
    case 'ImportDeclaration':
      return node.specifiers.map(({ local }) => local.name);
    case 'VariableDeclaration':
      return node.kind === 'var' ? [] : namesOf(node.declarations.map(({ id }) => id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
    case 'TSImportEqualsDeclaration':
      return node.id ? [node.id.name] : [];
    default:
      return [];
  }
}

function hoistedIn(body: Node): string[] {
  const names: string[] = [];
  walk(body, ({ node }) => {
    if (node.type === 'VariableDeclaration' && node.kind === 'var')
      names.push(...namesOf(node.declarations.map(({ id }) => id)));
    return node === body || /Statement$|^(?:SwitchCase|CatchClause|ExportNamedDeclaration)$/.test(node.type);
  });
  return names;
}

function namesOf(patterns: Node[]): string[] {
  return patterns.flatMap(boundBy).map(({ name }) => name);
}
