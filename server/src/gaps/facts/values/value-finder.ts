// Finds the values that an expression can have, from the text of its file alone. It may know too little, never too much:
// a cast, a property, an import and the result of the project's own call can be anything.
import type { BinaryExpression, LogicalExpression, Node, UnaryExpression } from '@babel/types';
import { unwrap, withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { methodCall } from '../../mutants/calls';
import { oncePerSource } from '../../mutants/once-per-source';
import type { Relation } from '../../probe/core/protocol';
import { bindingOf, isBuiltIn, type Binding } from './bindings';
import { evadesTypes, parameterAt, type Parameter } from './parameters';
import { matchesEveryText } from './patterns';
import {
  areAll,
  BOOLEAN,
  exactly,
  holdsForAll,
  isIdentical,
  isMinusZero,
  isNullish,
  isTruthy,
  NUMBER,
  relationsOf,
  STRING,
  typeOf,
  union,
  valuesOfType,
  type Value,
  type Values,
} from './value';

/** Bounds the work on a chain of thousands of operators. */
const MOST_DEPTH = 40;

const STRING_METHODS = /^(?:replace(?:All)?|substring|trim(?:Start|End)?|to(?:Lower|Upper)Case)$/;
const HOLDS_WHEN: Partial<Record<string, Relation[]>> = {
  '<': ['less'],
  '<=': ['less', 'equal'],
  '>': ['greater'],
  '>=': ['greater', 'equal'],
};

/** For any caller, even one that ignores the types. */
export const provenValues = oncePerSource((source) => new ValueFinder(source, false));

/** For callers that pass what the parameters' types say. */
export const typedValues = oncePerSource((source) => new ValueFinder(source, true));

export class ValueFinder {
  private readonly known = new Map<Node | Binding, Values>();
  private depth = 0;

  constructor(
    private readonly source: ParsedSource,
    private readonly trustsParameters: boolean,
  ) {}

  of(wrapped: Node): Values {
    const node = unwrap(wrapped);
    return this.once(node, () => this.ofExpression(node));
  }

  /** The only outcome that a condition can have, if there is one. */
  outcomeOf(condition: Node): boolean | undefined {
    return holdsForAll(this.of(condition), isTruthy);
  }

  /** Whether the right side of `&&`, `||` or `??` is evaluated, if that is certain. */
  reachesRight({ left, operator }: LogicalExpression): boolean | undefined {
    return holdsForAll(this.of(left), (value) => passesOn(operator, value));
  }

  /** Evaluating it runs no other code, not even a getter or a `valueOf`, and does not throw. */
  isPure(wrapped: Node): boolean {
    const node = unwrap(wrapped);
    switch (node.type) {
      case 'Identifier':
        return bindingOf(this.source, node) !== undefined || this.of(node) !== undefined;
      case 'UnaryExpression':
        // Of the other operators, only `-` on a number has known values.
        return this.of(node) !== undefined && this.isPure(node.argument);
      case 'MemberExpression':
        return this.of(node) !== undefined && this.isPure(node.object);
      case 'LogicalExpression':
        return this.isPure(node.left) && (this.reachesRight(node) === false || this.isPure(node.right));
      case 'BinaryExpression': {
        const sides = [node.left, node.right];
        const convertsNothing =
          /^[!=]==$/.test(node.operator) ||
          (/^[!=]=$/.test(node.operator) && sides.some((side) => holdsForAll(this.of(side), isNullish))) ||
          (node.operator in HOLDS_WHEN && sides.every((side) => areAll(this.of(side), 'number')));
        return convertsNothing && sides.every((side) => this.isPure(side));
      }
      default:
        return /^(?:Numeric|String|Null|Boolean)Literal$/.test(node.type);
    }
  }

  /** Nothing is known of what depends on itself. */
  private once(key: Node | Binding, find: () => Values): Values {
    if (this.known.has(key) || this.depth >= MOST_DEPTH) return this.known.get(key);
    this.known.set(key, undefined);
    this.depth++;
    const values = find();
    this.depth--;
    this.known.set(key, values);
    return values;
  }

  private ofExpression(node: Node): Values {
    switch (node.type) {
      case 'NumericLiteral':
      case 'StringLiteral':
      case 'BooleanLiteral':
        return [exactly(node.value)];
      case 'NullLiteral':
        return [exactly(null)];
      case 'TemplateLiteral':
        return STRING;
      case 'ArrayExpression':
        return [{ kind: 'array' }];
      case 'ObjectExpression':
      case 'RegExpLiteral':
        return [{ kind: 'object' }];
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return [{ kind: 'function' }];
      case 'NewExpression':
        return [{ kind: 'object' }, { kind: 'array' }, { kind: 'function' }];
      case 'Identifier':
        return this.ofVariable(node);
      case 'MemberExpression': {
        const isLength =
          !node.computed && node.property.type === 'Identifier' && node.property.name === 'length';
        const hasLength = (value: Value): boolean => value.kind === 'array' || typeOf(value) === 'string';
        return isLength && holdsForAll(this.of(node.object), hasLength) ? [{ kind: 'count' }] : undefined;
      }
      case 'CallExpression':
        return this.ofCall(node);
      case 'ConditionalExpression':
        return union([this.of(node.consequent), this.of(node.alternate)]);
      case 'LogicalExpression':
        return this.ofLogical(node);
      case 'UnaryExpression':
        return this.ofUnary(node);
      case 'BinaryExpression':
        return this.ofBinary(node);
      default:
        return undefined;
    }
  }

  private ofVariable(name: Node): Values {
    if (isBuiltIn(this.source, name, 'undefined')) return [exactly(undefined)];
    const binding = bindingOf(this.source, name);
    return (
      binding &&
      this.once(binding, () => {
        const first = this.atDeclaration(binding);
        const later = binding.writes.map((write) => this.afterWrite(binding, write));
        const kept = later.filter((values) => typeof values === 'string');
        const all = union([first, ...later.filter((values) => typeof values !== 'string')]);
        return kept.every((kind) => areAll(all, kind))
          ? union([all, kept.map((kind) => ({ kind }))])
          : undefined;
      })
    );
  }

  private atDeclaration({ declaration, isShared }: Binding): Values {
    const parameter = parameterAt(this.source, declaration);
    if (parameter) return this.ofParameter(parameter);
    const declarator = declaration.parent?.node;
    const statement = declaration.parent?.parent;
    if (declarator?.type !== 'VariableDeclarator' || statement?.node.type !== 'VariableDeclaration')
      return undefined;
    const { kind } = statement.node;
    const isSetByLoop = statement.key === 'left';
    if (isSetByLoop || statement.node.declare || (kind !== 'const' && (kind !== 'let' || isShared)))
      return undefined;
    return declarator.init ? this.of(declarator.init) : [exactly(undefined)];
  }

  /**
   * The values that a write stores, or the kind that it keeps: after `n++` or `n += 2` a number is still a number, and no
   * new `-0`, and after `text = text.trim()` a string is still a string.
   */
  private afterWrite(binding: Binding, write: Path): Values | 'number' | 'string' {
    const change = withWrappers(write).parent?.node;
    if (change?.type === 'UpdateExpression') return 'number';
    if (change?.type !== 'AssignmentExpression') return undefined;
    const call = change.operator === '=' ? methodCall(change.right) : undefined;
    if (call && STRING_METHODS.test(call.method.name) && bindingOf(this.source, call.receiver) === binding)
      return 'string';
    const values = this.of(change.right);
    if (change.operator === '=') return values;
    return /^[+-]=$/.test(change.operator) && areAll(values, 'number') ? 'number' : undefined;
  }

  private ofParameter(parameter: Parameter): Values {
    const { passed, hasNoOtherCaller, fallback } = parameter;
    const fromCalls = hasNoOtherCaller
      ? union(passed.map((argument) => (argument ? this.of(argument) : [exactly(undefined)])))
      : undefined;
    const given = fromCalls ?? (this.trustsParameters ? this.asDeclared(parameter) : undefined);
    if (!fallback) return given;
    return union([given?.filter((value) => typeOf(value) !== 'undefined'), this.of(fallback)]);
  }

  private asDeclared({ annotation, isOptional, fallback, passed }: Parameter): Values {
    if (passed.some((argument) => argument && evadesTypes(this.source, argument))) return undefined;
    if (annotation) return union([valuesOfType(annotation), isOptional ? [exactly(undefined)] : []]);
    if (!this.source.isTypeScript) return undefined;
    return fallback?.type === 'StringLiteral'
      ? STRING
      : fallback?.type === 'NumericLiteral'
        ? NUMBER
        : undefined;
  }

  private ofCall(node: Node): Values {
    const call = methodCall(node);
    if (!call) return undefined;
    const { receiver, method, firstArgument } = call;
    if (isBuiltIn(this.source, receiver, 'Math'))
      return method.name === 'abs' ? [{ kind: 'number' }] : NUMBER;
    // Only strings have these methods, so a caller that ignores the type makes the call throw.
    if (!areAll(typedValues(this.source).of(receiver), 'string')) return undefined;
    if (
      method.name === 'split' &&
      (firstArgument?.type === 'StringLiteral' || firstArgument?.type === 'RegExpLiteral')
    )
      return [{ kind: 'array' }];
    if (method.name === 'match' && firstArgument?.type === 'RegExpLiteral')
      return matchesEveryText(firstArgument) ? [{ kind: 'array' }] : undefined;
    return STRING_METHODS.test(method.name) ? STRING : undefined;
  }

  private ofLogical(node: LogicalExpression): Values {
    const left = this.of(node.left);
    if (this.reachesRight(node) === false) return left;
    return union([left?.filter((value) => passesOn(node.operator, value) !== true), this.of(node.right)]);
  }

  private ofUnary({ operator, argument }: UnaryExpression): Values {
    const values = this.of(argument);
    if (operator === 'typeof') return values?.map((value) => exactly(typeOf(value))) ?? STRING;
    if (operator === '!') return booleans(this.outcomeOf(argument), true);
    if (operator !== '-' || !values || !areAll(values, 'number')) return undefined;
    return union(values.map((value) => (value.kind === 'exact' ? [exactly(-Number(value.is))] : NUMBER)));
  }

  private ofBinary({ operator, left: leftSide, right: rightSide }: BinaryExpression): Values {
    const [left, right] = [this.of(leftSide), this.of(rightSide)];
    if (/^[!=]==?$/.test(operator)) {
      const compare = operator.length === 3 ? isIdentical : isLooselyEqual;
      const isEqual = holdsForAll(left, (a) => holdsForAll(right, (b) => compare(a, b)));
      return booleans(isEqual, operator.startsWith('!'));
    }
    const holdsWhen = HOLDS_WHEN[operator];
    if (holdsWhen) {
      const relations = relationsOf(left, right);
      return relations ? union(Array.from(relations, (one) => [exactly(holdsWhen.includes(one))])) : BOOLEAN;
    }
    if (operator === '+' && (areAll(left, 'string') || areAll(right, 'string'))) return STRING;
    if (!/^[-+*/%]$/.test(operator) || !areAll(left, 'number') || !areAll(right, 'number')) return undefined;
    // A sum or a difference is `-0` only if its left side is.
    return /[-+]/.test(operator) && !left?.some(isMinusZero) ? [{ kind: 'number' }] : NUMBER;
  }
}

/** Whether a left side of this value hands over to the right side. */
function passesOn(operator: LogicalExpression['operator'], value: Value): boolean | undefined {
  if (operator === '??') return isNullish(value);
  const truthy = isTruthy(value);
  return truthy === undefined ? undefined : truthy === (operator === '&&');
}

function isLooselyEqual(a: Value, b: Value): boolean | undefined {
  return isNullish(a) || isNullish(b) ? isNullish(a) && isNullish(b) : undefined;
}

function booleans(outcome: boolean | undefined, isNegated: boolean): Value[] {
  return outcome === undefined ? BOOLEAN : [exactly(outcome !== isNegated)];
}
