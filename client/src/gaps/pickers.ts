// The lists that open above a gap's diff. The diff follows the highlighted entry.
import { commands, QuickPickItemKind, Uri, window, type QuickPickItem } from 'vscode';
import { ServerCommand, type GapDetails, type MutantDetails } from '../../../shared/protocol';
import { toRange } from '../convert';
import { asPlainText } from '../plain-text';

export type Preview = (gap: GapDetails, mutant?: MutantDetails) => Promise<void>;

interface Entry extends QuickPickItem {
  onHighlight?: () => unknown;
  onChoose?: () => unknown;
}

const ICONS: Record<string, string> = {
  [ServerCommand.closeGap]: 'wand',
  [ServerCommand.openOwner]: 'go-to-file',
  [ServerCommand.judgeAgain]: 'refresh',
  [ServerCommand.copyPrompt]: 'copy',
  [ServerCommand.acceptGap]: 'check',
};

export async function pickGap(gaps: GapDetails[], preview: Preview): Promise<GapDetails | undefined> {
  if (gaps.length < 2) return gaps[0];
  const entries = gaps.map((gap) => ({
    gap,
    label: asPlainText(gap.title),
    detail: asPlainText(gap.step),
    onHighlight: () => preview(gap),
  }));
  return (await pick(entries, `${gaps.length} gaps on this line`, 'Choose one to act on it'))?.gap;
}

export async function pickNextStep(gap: GapDetails, preview: Preview): Promise<void> {
  const actions = gap.actions
    .filter(({ command }) => command !== ServerCommand.showDiff)
    .map(({ title, command, arguments: commandArguments = [] }) => ({
      label: `$(${ICONS[command]}) ${title}`,
      onChoose: () => commands.executeCommand(command, ...commandArguments),
    }));
  const entries: Entry[] = [
    ...actions,
    ...(gap.kind === 'unreached' || gap.mutants.length > 1 ? changesOf(gap, preview) : []),
    ...(gap.kind === 'unreached' ? [] : testsOf(gap)),
  ];
  await (await pick(entries, asPlainText(gap.title), asPlainText(gap.step)))?.onChoose?.();
}

function changesOf(gap: GapDetails, preview: Preview): Entry[] {
  const changes = gap.mutants.map((mutant) => ({
    label: `$(diff) ${asPlainText(mutant.label)}`,
    description: `line ${mutant.range.start.line + 1}`,
    onHighlight: () => preview(gap, mutant),
  }));
  return [{ kind: QuickPickItemKind.Separator, label: 'would go unnoticed' }, ...changes];
}

function testsOf({ kind, tests }: GapDetails): Entry[] {
  const entries = tests.map(({ name, file, uri, range }) => ({
    label: `$(beaker) ${asPlainText(name)}`,
    description: asPlainText(file),
    onChoose: () => window.showTextDocument(Uri.parse(uri), { selection: toRange(range) }),
  }));
  const label = kind === 'survivor' ? 'passed with the change' : 'ran the change';
  return [{ kind: QuickPickItemKind.Separator, label }, ...entries];
}

async function pick<Item extends Entry>(
  entries: Item[],
  title: string,
  hint: string,
): Promise<Item | undefined> {
  return window.showQuickPick(entries, {
    title,
    placeHolder: hint,
    matchOnDescription: true,
    onDidSelectItem: (highlighted) => entries.find((entry) => entry === highlighted)?.onHighlight?.(),
  });
}
