import { MarkupContent, MarkupKind, type Hover } from 'vscode-languageserver';

/** LSP has one hover for a place. It keeps the range and the format of the first. */
export function joinHovers(hovers: readonly (Hover | null)[]): Hover | null {
  const [first, ...others] = hovers.filter((hover) => hover !== null);
  if (!first || !MarkupContent.is(first.contents)) return first ?? null;
  const { kind, value } = first.contents;
  const values = others.flatMap(({ contents }) => (MarkupContent.is(contents) ? contents.value : []));
  const rule = kind === MarkupKind.Markdown ? '\n\n---\n\n' : '\n\n';
  return { range: first.range, contents: { kind, value: [value, ...values].join(rule) } };
}
