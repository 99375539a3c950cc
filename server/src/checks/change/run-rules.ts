import { isCodeFile } from '../../files';
import { groupBy } from '../../group-by';
import { hashOf } from '../file/similarity';
import type { FileViolations } from '../file/violations';
import type { Finding } from '../model';
import { RULES } from '../rules';
import { enabledRules } from '../settings';
import type { ProjectChange } from './change';
import { pairUp, weightOf, type LocatedViolation, type FileVersions } from './pairing';
import { explainedByRename } from './renamed-identifiers';
import type { Side } from './side';

export type ViolationsByFile = ReadonlyMap<string, FileViolations>;

export interface ComparedViolation extends LocatedViolation, Pick<Finding, 'introduced' | 'related'> {
  /** Its measure before it grew. */
  was?: number;
}

export interface RuleResults {
  violations: ComparedViolation[];
  ignored: number;
}

/** The most specific first. */
const CAST_RULES = ['unsafe/forged-brand', 'unsafe/any', 'unsafe/cast', 'unsafe/any-value'];

/** Runs the other rules beside those that `compare` has run, and marks each violation as introduced or inherited. */
export async function runRules(
  change: ProjectChange,
  compared: ComparedViolation[],
  typed: { before: ViolationsByFile; after: ViolationsByFile },
): Promise<RuleResults> {
  const { before, after, scope } = change;
  const [now, then] = await Promise.all([
    after.details([...change.changedCode, ...change.listed]),
    before.details(change.formerCode),
  ]);
  const changed = new Set(change.changedCode);
  const modules = [...new Set([...change.withChangedImports, ...change.listed])].filter(isCodeFile);
  const edited = new Map([...now].filter(([file]) => changed.has(file)));
  const untouched = new Map([...now].filter(([file]) => !changed.has(file)));
  const linked = inGraph(change, after, modules);
  const seen = [...inTexts(edited), ...inTexts(typed.after), ...linked];
  for (const one of seen) one.former = change.formerOf(one.path);
  const formerModules = [
    ...new Set([...change.formerCode, ...linked.flatMap(({ former }) => former ?? [])]),
  ].filter(isCodeFile);
  await before.parse([...formerModules, ...typed.before.keys()]);
  await after.parse([
    ...typed.after.keys(),
    ...compared.filter(({ introduced }) => introduced).map(({ path }) => path),
  ]);
  const earlier = [...inTexts(then), ...inTexts(typed.before), ...inGraph(change, before, formerModules)];

  const successors = new Map(change.changedCode.map((file) => [change.formerOf(file), file]));
  const isEarlier = new Set(earlier);
  const versionsOf = (one: LocatedViolation): FileVersions => ({
    before: then.get(one.former ?? ''),
    after: edited.get(isEarlier.has(one) ? (successors.get(one.path) ?? '') : one.path),
  });
  const isShown = (side: Side) => (one: LocatedViolation) => !side.isIgnored(one.rule, one);
  const { introduced, gone } = pairUp(
    seen.filter(isShown(after)),
    earlier.filter(isShown(before)),
    versionsOf,
  );
  for (const one of await explainedByRename(change, introduced.keys(), gone)) introduced.delete(one);

  const all = [...seen, ...inTexts(untouched)]
    .map((one): ComparedViolation => {
      const isNew = introduced.has(one) && !wasHiddenBefore(one, versionsOf(one));
      return { ...one, introduced: isNew, was: introduced.get(one) };
    })
    .concat(compared)
    .filter(({ rule, path }) => scope.isWanted(path) && scope.settings.rules.get(rule)?.appliesTo(path));
  const violations = withoutEchoes(withOnePerCast(all));
  const shown = violations.filter(isShown(after));
  const counts = ({ path }: LocatedViolation): boolean => scope.listsInherited || changed.has(path);
  return { violations: shown, ignored: violations.filter(counts).length - shown.filter(counts).length };
}

/** Of the rules that see one cast, only the most specific reports it. */
function withOnePerCast(violations: ComparedViolation[]): ComparedViolation[] {
  const rankOf = ({ rule }: ComparedViolation): number => CAST_RULES.indexOf(rule);
  const keysOf = (one: ComparedViolation): string[] =>
    one.cast && rankOf(one) >= 0 ? [one.path + one.cast] : [];
  const byCast = groupBy(violations, keysOf);
  return violations.filter((one) =>
    keysOf(one).every((key) => byCast.get(key)?.every((other) => rankOf(other) >= rankOf(one))),
  );
}

/** A language's own checker repeats a syntax error that the change has introduced. */
function withoutEchoes(violations: ComparedViolation[]): ComparedViolation[] {
  const broken = new Set(
    violations.flatMap(({ rule, path, introduced }) => (rule === 'syntax/error' && introduced ? path : [])),
  );
  return violations.filter(({ rule, path }) => !rule.startsWith('native/') || !broken.has(path));
}

/** Whether a violation is unpaired only because the file did not parse before, or was reformatted. */
function wasHiddenBefore({ rule, line, symbol }: LocatedViolation, { before, after }: FileVersions): boolean {
  if (rule === 'syntax/error' && before?.lines && after?.mayBeValid) return true;
  if (before?.lines && !after?.lines) return line === undefined || before.lines.includes(line);
  if (!RULES.find(({ id }) => id === rule)?.dependsOnLayout || before?.unformatted === undefined)
    return false;
  const weight = weightOf(before, symbol);
  return (
    before.unformatted === after?.unformatted ||
    (symbol !== '' && Boolean(weight) && weight === weightOf(after, symbol))
  );
}

function inTexts(files: ViolationsByFile): LocatedViolation[] {
  return [...files].flatMap(([path, { violations, sketches }]) => {
    const bySymbol = new Map(sketches);
    return violations.map((one) => ({ ...one, path, former: path, sketch: bySymbol.get(one.symbol) }));
  });
}

function inGraph(change: ProjectChange, side: Side, files: string[]): LocatedViolation[] {
  const { settings, cells } = change.scope;
  const originOf = (file: string): string => (side === change.after ? change.originOf(file) : file);
  return enabledRules(settings).flatMap((rule) =>
    ('checkModule' in rule ? files : []).flatMap((path) =>
      (rule.checkModule?.(side.graph.module(path), { limit: rule.limit, cells, originOf }) ?? []).map(
        (report): LocatedViolation => {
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

/** Runs the rules that look at the whole change. */
export async function compare(change: ProjectChange): Promise<ComparedViolation[]> {
  const violations: ComparedViolation[] = [];
  for (const rule of enabledRules(change.scope.settings)) {
    for (const report of (await rule.checkChange?.(change, rule)) ?? [])
      violations.push({ ...report, rule: rule.id, symbol: '', code: hashOf(report.code) });
  }
  return violations;
}
