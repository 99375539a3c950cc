import { hashOf } from '../file/likeness';
import type { Sighted } from '../file/sightings';
import type { Finding } from '../model';
import type { Rule } from '../rule';
import { enabledRules } from '../settings';
import type { Change } from './change';
import { pairUp, weightOf, type Seen, type Versions } from './inherit';
import { respelled } from './respelled';
import type { Side } from './side';

/** What the rules that need types saw, by path. */
export type Typed = ReadonlyMap<string, Sighted>;

export interface Judged extends Seen, Pick<Finding, 'introduced' | 'related'> {
  /** Its measure before it grew. */
  was?: number;
}

export interface Judgement {
  judged: Judged[];
  ignored: number;
}

/** Runs every rule, and tells of each finding whether the change introduced it. */
export async function judge(change: Change, typed: { before: Typed; after: Typed }): Promise<Judgement> {
  const { before, after, scope } = change;
  const [now, then, compared] = await Promise.all([
    after.details([...change.changedCode, ...change.listed]),
    before.details(change.formerCode),
    compare(change),
  ]);
  const changed = new Set(change.changedCode);
  const modules = [...new Set([...change.relinked, ...change.listed])];
  const edited = new Map([...now].filter(([file]) => changed.has(file)));
  const untouched = new Map([...now].filter(([file]) => !changed.has(file)));
  const linked = inGraph(change, after, modules);
  const seen = [...inTexts(edited), ...inTexts(typed.after), ...linked];
  for (const one of seen) one.former = change.formerOf(one.path);
  const formerModules = new Set([...change.formerCode, ...linked.flatMap(({ former }) => former ?? [])]);
  const earlier = [
    ...inTexts(then),
    ...inTexts(typed.before),
    ...inGraph(change, before, [...formerModules]),
  ];

  const successors = new Map(change.changedCode.map((file) => [change.formerOf(file), file]));
  const isEarlier = new Set(earlier);
  const versionsOf = (one: Seen): Versions => ({
    before: then.get(one.former ?? ''),
    after: edited.get(isEarlier.has(one) ? (successors.get(one.path) ?? '') : one.path),
  });
  const isShown = (side: Side) => (one: Seen) => !side.isIgnored(one.rule, one);
  const { introduced, gone } = pairUp(
    seen.filter(isShown(after)),
    earlier.filter(isShown(before)),
    versionsOf,
  );
  for (const one of await respelled(change, introduced.keys(), gone)) introduced.delete(one);

  const rules = new Map(enabledRules(scope.settings).map((rule) => [rule.id, rule]));
  const judged = [...seen, ...inTexts(untouched)]
    .map((one): Judged => {
      const isNew = introduced.has(one) && !wasThereUnseen(one, rules.get(one.rule), versionsOf(one));
      return { ...one, introduced: isNew, was: introduced.get(one) };
    })
    .concat(compared)
    .filter(({ rule, path }) => scope.isWanted(path) && rules.get(rule)?.appliesTo(path));
  const shown = judged.filter(isShown(after));
  const counts = ({ path }: Seen): boolean => scope.listsInherited || changed.has(path);
  return { judged: shown, ignored: judged.filter(counts).length - shown.filter(counts).length };
}

/** It has no partner only because the file did not parse then, or was laid out another way. */
function wasThereUnseen(
  { line, symbol }: Seen,
  rule: Rule | undefined,
  { before, after }: Versions,
): boolean {
  if (before?.lines && !after?.lines) return line === undefined || before.lines.includes(line);
  if (!rule?.dependsOnLayout || before?.plain === undefined) return false;
  const weight = weightOf(before, symbol);
  return (
    before.plain === after?.plain || (symbol !== '' && Boolean(weight) && weight === weightOf(after, symbol))
  );
}

function inTexts(files: Typed): Seen[] {
  return [...files].flatMap(([path, { sightings, sketches }]) => {
    const bySymbol = new Map(sketches);
    return sightings.map((one) => ({ ...one, path, former: path, sketch: bySymbol.get(one.symbol) }));
  });
}

function inGraph(change: Change, side: Side, files: string[]): Seen[] {
  const { settings, cells } = change.scope;
  const originOf = (file: string): string => (side === change.after ? change.originOf(file) : file);
  return enabledRules(settings).flatMap((rule) =>
    ('checkModule' in rule ? files : []).flatMap((path) =>
      (rule.checkModule?.(side.graph.module(path), { limit: rule.limit, cells, originOf }) ?? []).map(
        (report): Seen => {
          const code = hashOf(report.code);
          return {
            ...report,
            rule: rule.id,
            path,
            former: path,
            symbol: '',
            code,
            context: report.code ? code : undefined,
          };
        },
      ),
    ),
  );
}

async function compare(change: Change): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const rule of enabledRules(change.scope.settings)) {
    for (const report of (await rule.checkChange?.(change, rule)) ?? [])
      judged.push({ ...report, rule: rule.id, symbol: '', code: hashOf(report.code) });
  }
  return judged;
}
