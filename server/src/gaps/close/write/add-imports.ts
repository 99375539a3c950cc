// Adds to a test file the imports that its new tests need.
import { groupBy } from '../../../group-by';
import { spanOf } from '../../../syntax';
import type { Edit } from '../../../text';
import { insertAt } from '../../mutants/change';
import type { Import } from '../read/imports';
import type { Module } from '../read/modules';
import { declaredIn } from '../read/names';
import type { Style } from '../read/style';
import type { NeededImport } from '../templates/template';
import { printString } from './print';

const RUNNER = /^(?:vitest|@jest\/globals|node:test|bun:test|mocha|ava)$/;
const ASSERT = /^(?:node:)?assert(?:\/strict)?$/;
const FROM_RUNNER = /^(?:it|test|describe|suite|expect)$/;

/** For names of the runner and of the assertions. One that neither file imports is a global. */
export function toolImports(names: string[], module: Module, model: Module): NeededImport[] {
  const declared = new Set([
    ...module.imports.map(({ local }) => local),
    ...module.program.body.flatMap(declaredIn),
  ]);
  const from = (pattern: RegExp): string | undefined =>
    model.imports.find(
      ({ specifier, isType, local }) =>
        !isType && pattern.test(specifier) && !/^(?:vi|jest|mock)$/.test(local),
    )?.specifier;
  return names.flatMap((local): NeededImport | [] => {
    if (declared.has(local)) return [];
    const known = model.imports.find((own) => own.local === local);
    if (known)
      return {
        local,
        imported: known.imported === '*' ? 'default' : known.imported,
        specifier: known.specifier,
      };
    if (local === 'assert') return { local, imported: 'default', specifier: 'node:assert' };
    const specifier = from(FROM_RUNNER.test(local) ? RUNNER : ASSERT);
    return specifier === undefined ? [] : { local, imported: local, specifier };
  });
}

export function importEdits(module: Module, model: Module, needed: NeededImport[], style: Style): Edit[] {
  const distinct = [...new Map(needed.map((own) => [own.local, own])).values()];
  const edits: Edit[] = [];
  const lines: string[] = [];
  const usesRequire =
    model.imports.length > 0
      ? model.imports.every(isRequire)
      : model.program.sourceType === 'script' && !/\.m?tsx?$|\.mjs$/.test(model.file);
  for (const [specifier, own] of groupBy(distinct, (one) => [one.specifier])) {
    const from = printString(specifier, style);
    const declare = (binding: string): number =>
      lines.push(
        `${usesRequire ? `const ${binding} = require(${from})` : `import ${binding} from ${from}`}${style.semicolon}`,
      );
    for (const { local } of own.filter(({ imported }) => imported === 'default')) declare(local);
    const named = own
      .filter(({ imported }) => imported !== 'default')
      .map(({ local, imported }) =>
        local === imported ? local : `${imported}${usesRequire ? ':' : ' as'} ${local}`,
      )
      .toSorted(byName);
    const list = module.imports.filter((other) => other.specifier === specifier && isInBraces(other));
    const alone = module.imports.find((other) => other.specifier === specifier && isOnlyDefault(other));
    if (list.length > 0) edits.push(...named.map((name) => intoList(module, list, name, style)));
    else if (alone && named.length > 0)
      edits.push(insertAt(spanOf(alone.node).end, `, { ${named.join(', ')} }`));
    else if (named.length > 0) declare(`{ ${named.join(', ')} }`);
  }
  const last = module.imports.at(-1)?.statement;
  const text = lines.join(style.newline);
  if (lines.length === 0) return edits;
  if (last) return [...edits, insertAt(endOfLine(module.text, spanOf(last).end), style.newline + text)];
  const [first] = module.program.body;
  return [
    ...edits,
    first ? insertAt(spanOf(first).start, text + style.newline.repeat(2)) : insertAt(0, text),
  ];
}

function isRequire({ statement }: Import): boolean {
  return statement.type === 'VariableDeclaration';
}

function isInBraces({ node, statement }: Import): boolean {
  const isTypeOnly = statement.type === 'ImportDeclaration' && statement.importKind === 'type';
  return !isTypeOnly && (node.type === 'ImportSpecifier' || node.type === 'ObjectProperty');
}

function isOnlyDefault({ node, statement }: Import): boolean {
  const isAlone =
    statement.type === 'ImportDeclaration' &&
    statement.importKind !== 'type' &&
    statement.specifiers.length === 1;
  return isAlone && node.type === 'ImportDefaultSpecifier';
}

/** In its place by the alphabet, if the list is sorted. */
function intoList({ text }: Module, list: Import[], name: string, { newline }: Style): Edit {
  const isSorted = list.every(
    ({ imported }, at) => at === 0 || byName(list[at - 1]?.imported ?? '', imported) <= 0,
  );
  const next = isSorted ? list.find(({ imported }) => byName(name, imported) < 0) : undefined;
  const { start = 0, end = 0 } = (next ? [next] : list).map(({ node }) => spanOf(node)).at(-1) ?? {};
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const gap = before.trim() === '' ? newline + before : ' ';
  return next ? insertAt(start, `${name},${gap}`) : insertAt(end, `,${gap}${name}`);
}

function byName(a: string, b: string): number {
  return a.localeCompare(b, 'en');
}

/** Past a comment that follows the code. */
export function endOfLine(text: string, offset: number): number {
  return offset + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(offset))?.[0].length ?? 0);
}
