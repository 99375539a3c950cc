// Cuts an answer down to what the client has said that it understands.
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
    // A client that lists its kinds promises to bear with others.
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
