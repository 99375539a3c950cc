// Templates that call what a module exports: one call to a function, or calls to the methods of a new object.
import type { Shape, Step } from '../../probe/core/search/protocol';
import type { Callable } from '../read/callables';
import { UNKNOWN } from '../read/shapes';
import { homeOf, scopeOf, type TestFileLayout } from './slots';
import type { NeededImport, TestTemplate } from './template';

/** How a test file refers to an export. */
export interface Reference {
  /** Such as `fee`, or `pricing.fee`. */
  names: string[];
  imports: NeededImport[];
}

interface Call {
  kind: Step['kind'];
  /** The text before the arguments. */
  head: string;
  /** Absent for a getter. */
  parameters?: Shape;
}

const MAX_PREPARATIONS = 2;
const MAX_QUERIES = 3;

export function templateOfCall(
  layout: TestFileLayout,
  { names, imports }: Reference,
  callable: Callable | undefined,
): Omit<TestTemplate, 'id'> | undefined {
  const parameters = callable?.parameters ?? { kind: 'tuple', items: [], rest: UNKNOWN };
  const shown = callable && callable.path.length < names.length ? names.slice(1) : names;
  const template = templateOf(layout, shown, [{ kind: 'query', head: names.join('.'), parameters }]);
  // Running the hooks again would cost far more than the call.
  return template && { ...template, hooks: [], origin: 'call', callable, callee: shown.join('.'), imports };
}

/** Builds the object, may change its state, calls the method up to twice, and then asks what the object holds. */
export function templateOfClass(
  layout: TestFileLayout,
  { names, imports }: Reference,
  callable: Callable,
  all: Callable[],
): Omit<TestTemplate, 'id'> | undefined {
  const members = all.filter(({ path }) => path[0] === callable.path[0]);
  const constructor = members.find(({ kind }) => kind === 'constructor');
  const className = names.at(-1) ?? '';
  const last = /(?:[A-Z]?[a-z\d]+|[A-Z]+)$/.exec(className)?.[0].toLowerCase() ?? '';
  const variable = last.length > 2 && last !== className && !RESERVED.test(last) ? last : 'subject';
  const callTo = (own: Callable): Call => ({
    kind: own.returnsValue ? 'query' : 'action',
    head: `${own.isAsync ? 'await ' : ''}${variable}.${own.path[1]}`,
    parameters: own.kind === 'getter' ? undefined : own.parameters,
  });
  const others = members.filter(
    (own) => own !== callable && (own.kind === 'method' || own.kind === 'getter'),
  );
  const usable = others.filter(({ parameters }) => canGenerate(parameters));
  const isPlainQuery = ({ returnsValue, parameters }: Callable): boolean =>
    returnsValue && parameters.kind === 'tuple' && parameters.items.every(({ isOptional }) => isOptional);
  const preparations = usable.filter((own) => !isPlainQuery(own) && !CLEARS.test(own.path[1] ?? ''));
  const own = callable.kind === 'constructor' ? [] : [callTo(callable)];
  if (!constructor || !canGenerate(constructor.parameters) || !canGenerate(callable.parameters))
    return undefined;
  const template = templateOf(
    layout,
    [className, ...callable.path.slice(1)],
    [
      {
        kind: 'declaration',
        head: `const ${variable} = new ${names.join('.')}`,
        parameters: constructor.parameters,
      },
      ...preparations.slice(0, MAX_PREPARATIONS).map((other): Call => ({ ...callTo(other), kind: 'action' })),
      ...(isPlainQuery(callable) ? own : [...own, ...own]),
      ...usable.filter(isPlainQuery).slice(0, MAX_QUERIES).map(callTo),
    ],
  );
  const steps = template?.steps.map((step, at) =>
    at === 0 ? { ...step, declares: [variable] } : { ...step, needs: [0] },
  );
  const callee = callable.path[1] ?? className;
  return template && steps && { ...template, steps, hooks: [], origin: 'class', callable, callee, imports };
}

const RESERVED = /^(?:case|class|default|enum|export|function|import|interface|package|switch|test)$/;
const CLEARS = /^(?:clear|reset|close|destroy|dispose|stop)/;

function templateOf(
  layout: TestFileLayout,
  names: string[],
  calls: Call[],
): Omit<TestTemplate, 'id' | 'origin' | 'imports'> | undefined {
  const home = homeOf(layout, names);
  const holes = calls.flatMap(({ parameters: shape }, step) =>
    shape ? { step, shape, name: '', needsValue: true } : [],
  );
  return (
    home && {
      ...scopeOf(layout, home.suite),
      slot: home.slot,
      steps: calls.map(({ kind }) => ({ kind, declares: [], needs: [] })),
      holes,
      asWritten: holes.map(() => null),
      code: calls.map(({ head, parameters }, at) =>
        parameters ? [`${head}(`, holes.findIndex(({ step }) => step === at), ')'] : [head],
      ),
    }
  );
}

/** Whether values for it can be made without a test that shows one. */
export function canGenerate(shape: Shape): boolean {
  if (shape.kind === 'union') return shape.options.some(canGenerate);
  if (shape.kind === 'function') return canGenerate(shape.returns);
  const parts = shape.kind === 'tuple' ? shape.items : shape.kind === 'object' ? shape.fields : [];
  return shape.kind !== 'unknown' && parts.every((part) => part.isOptional || canGenerate(part.shape));
}
