import { comparePositions, digest, shorten } from '../../text';
import type { Finding } from '../model';
import { enabledRules } from '../settings';
import type { ProjectChange } from './change';
import type { ComparedViolation } from './run-rules';

const QUOTED_LENGTH = 60;

/** Turns violations into findings, with a message and a fingerprint, sorted by file and line. */
export function findingsOf(change: ProjectChange, violations: readonly ComparedViolation[]): Finding[] {
  const rules = new Map(enabledRules(change.scope.settings).map((rule) => [rule.id, rule]));
  const counts = new Map<string, number>();
  // Among identical findings the introduced ones are numbered last, so that older ones keep their fingerprints.
  const findings = violations
    .toSorted((a, b) => Number(a.introduced) - Number(b.introduced) || byPlace(a, b))
    .map((violation): Finding => {
      const { rule, messageId, data, measure, was, path, range, symbol, code, introduced, related, fix } =
        violation;
      const { messages, severity = 'warning', limit } = rules.get(rule) ?? {};
      const identity = JSON.stringify([change.originOf(path), rule, symbol, code]);
      const order = counts.get(identity) ?? 0;
      counts.set(identity, order + 1);
      const values = { ...data, limit: String(limit), measure: String(measure) };
      const growth = was === undefined ? '' : ` It was ${was}.`;
      const message = fill(messages?.[messageId]?.message, values) + growth;
      const help = fill(messages?.[messageId]?.help, values);
      const fingerprint = digest(identity + order);
      return { rule, severity, message, help, path, range, fingerprint, introduced, related, fix };
    });
  return findings.toSorted(byPlace);
}

function byPlace(a: ComparedViolation | Finding, b: ComparedViolation | Finding): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return comparePositions(a.range.start, b.range.start);
}

/** A value between backticks is the user's code, so it is shortened. */
function fill(template = '', values: Record<string, string | undefined>): string {
  return template.replace(/(`?)\{(\w+)\}/g, (_, quote: string, name: string) =>
    quote ? quote + shorten(values[name] ?? '', QUOTED_LENGTH) : (values[name] ?? ''),
  );
}
