import type { HealthGap, RecommendedAction, HealthVerdict } from '../../../shared/health';
import { CHORES } from './signals/chores';
import { DETECTORS } from './detectors';
import { permissionFor } from './policy';
import type { ReviewInput } from './signals/review-input';
import { describeSignal } from './signals/summaries';

export interface Conclusion {
  verdict: HealthVerdict;
  why: string;
  gaps: HealthGap[];
  recommendedActions: (RecommendedAction & { targets?: string[] })[];
  /** The ids of the detectors whose signal was unavailable. Their gaps may still exist. */
  unknown: string[];
}

/** Pure: reads neither the disk nor the clock. */
export function conclusionFrom(model: ReviewInput): Conclusion {
  const gaps: HealthGap[] = [];
  const actions: Omit<Conclusion['recommendedActions'][number], 'policy'>[] = [];
  const unknown: string[] = [];
  for (const detector of DETECTORS) {
    const { id, severity, signal } = detector;
    const detection = detector.detect(model);
    if (detection) {
      const { detail, next, count, places, evidence, action } = detection;
      gaps.push({ id, severity, signal, detail, next, count, places, evidence });
      if (action) actions.push({ ...action, gap: id, evidence });
    } else if (
      ['missing', 'damaged'].includes(describeSignal(model, signal).state) ||
      (signal === 'types' && model.types.value?.isCutShort)
    )
      unknown.push(id);
  }
  for (const { kind, summary } of CHORES.filter((chore) => chore.isDue(model)))
    actions.push({ kind, summary, gap: kind, evidence: model.content });

  const verdict = gaps.some(({ severity }) => severity === 'high')
    ? 'degraded'
    : gaps.length > 0
      ? 'attention'
      : 'healthy';
  const recommendedActions = actions.map((action) => ({
    ...action,
    policy: permissionFor(action.kind, model.config),
  }));
  return { verdict, why: whyOf(gaps, model), gaps, recommendedActions, unknown };
}

function whyOf([worst, ...others]: HealthGap[], model: ReviewInput): string {
  const unmeasured = (['types', 'checks'] as const).filter(
    (name) => describeSignal(model, name).state !== 'fresh',
  );
  if (worst)
    return `${worst.detail}${others.length > 0 ? ` ${others.length} other ${others.length > 1 ? 'things need' : 'thing needs'} attention.` : ''}`;
  if (unmeasured.length === 0) return 'Nothing needs attention.';
  return `Nothing that could be measured needs attention. ${unmeasured.map((name) => describeSignal(model, name).text).join(' ')}`;
}
