// Removes from a response whatever the client has not declared that it supports.
import {
  CompletionItemKind,
  type ClientCapabilities,
  type CodeAction,
  type Command,
  type CompletionItem,
  type CompletionList,
  type Diagnostic,
} from 'vscode-languageserver';

/** For the kinds that LSP's first version did not have. */
const OLDER_KINDS: Partial<Record<CompletionItemKind, CompletionItemKind>> = {
  [CompletionItemKind.EnumMember]: CompletionItemKind.Value,
  [CompletionItemKind.Constant]: CompletionItemKind.Value,
  [CompletionItemKind.Struct]: CompletionItemKind.Class,
  [CompletionItemKind.TypeParameter]: CompletionItemKind.Class,
};

export function fitDiagnostic({ textDocument }: ClientCapabilities, diagnostic: Diagnostic): Diagnostic {
  const { relatedInformation, tagSupport, codeDescriptionSupport } = textDocument?.publishDiagnostics ?? {};
  return {
    ...diagnostic,
    relatedInformation: relatedInformation ? diagnostic.relatedInformation : undefined,
    tags: tagSupport ? diagnostic.tags : undefined,
    codeDescription: codeDescriptionSupport ? diagnostic.codeDescription : undefined,
  };
}

export function fitCompletions({ textDocument }: ClientCapabilities, list: CompletionList): CompletionList {
  const { completionItem, completionItemKind } = textDocument?.completion ?? {};
  const fit = ({ kind, labelDetails, ...item }: CompletionItem): CompletionItem => ({
    ...item,
    // LSP requires a client that lists its kinds to tolerate unknown ones.
    kind: kind && !completionItemKind?.valueSet ? (OLDER_KINDS[kind] ?? kind) : kind,
    labelDetails: completionItem?.labelDetailsSupport ? labelDetails : undefined,
  });
  return { ...list, items: list.items.map(fit) };
}

/** A client that knows only commands cannot be offered an edit. */
export function fitCodeActions(
  { textDocument }: ClientCapabilities,
  actions: CodeAction[],
): (CodeAction | Command)[] {
  if (textDocument?.codeAction?.codeActionLiteralSupport) return actions;
  return actions.flatMap(({ title, command }) => (command ? { ...command, title } : []));
}
