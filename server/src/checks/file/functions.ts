import type { FunctionMetrics } from '../model';
import type { Code, MeasuredFunction, Metric } from './code';
import type { Report } from './text-rule';

export function metricsOf(code: Code): FunctionMetrics[] {
  return code.functions().map((one) => ({
    name: one.label().name,
    range: code.lines.rangeOf(one.span),
    lines: one.lines,
    parameters: one.parameters,
    nesting: one.nesting,
    cyclomatic: one.cyclomatic,
  }));
}

/** Reports each function whose metric is over the limit. */
export function functionsOver(
  code: Code,
  metric: Metric,
  limit: number,
  isExempt?: (one: MeasuredFunction) => boolean,
): Report<'over'>[] {
  return code
    .functions()
    .filter((one) => one[metric] > limit && !isExempt?.(one))
    .map((one) => {
      const { name, ...label } = one.label();
      return {
        messageId: 'over',
        data: { name },
        measure: one[metric],
        span: one.span,
        looseKey: '',
        ...label,
      };
    });
}
