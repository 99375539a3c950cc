import type {
  AssignmentExpression,
  CallExpression,
  MemberExpression,
  Node,
  OptionalMemberExpression,
} from '@babel/types';
import { unwrap } from '../../syntax';
import { EXIT, type Term } from '../probe/core/loops/loop-model';
import { SWITCH } from '../probe/core/protocol';

export const NOTHING: Term = ['value'];
export const UNKNOWN: Term = ['unknown'];
/** Stands for code that is not modelled: no loop that reaches it is proved endless. */
export const MAY_EXIT: Term = ['jump', EXIT];

const OTHER_CODE: Term = ['call', UNKNOWN, UNKNOWN];

/** Turns the expressions of instrumented code into terms. */
export class ExpressionModels {
  private temporaries = 0;

  /** `variable` gives the model's name for a name in the code. */
  constructor(private readonly variable: (name: string) => string) {}

  /** Models only whether the result is truthy, which may be known even if its value is not. */
  test(node: Node): Term {
    return this.of(node, true);
  }

  of(wrapped: Node | null | undefined, isTest = false): Term {
    if (!wrapped) return NOTHING;
    const node = unwrap(wrapped);
    switch (node.type) {
      case 'NumericLiteral':
        // JSON has no `Infinity`.
        return Number.isFinite(node.value) ? ['value', node.value] : UNKNOWN;
      case 'StringLiteral':
      case 'BooleanLiteral':
        return ['value', node.value];
      case 'NullLiteral':
        return ['value', null];
      case 'Identifier':
        return ['read', this.variable(node.name)];
      case 'ThisExpression':
        return ['read', this.variable('this')];
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return this.member(node);
      case 'UnaryExpression':
        if (node.operator === 'delete') return ['sequence', this.of(node.argument), OTHER_CODE];
        if (node.operator === 'void') return ['sequence', this.of(node.argument), NOTHING];
        return ['unary', node.operator, this.of(node.argument, node.operator === '!')];
      case 'BinaryExpression':
        return ['binary', node.operator, this.of(node.left), this.of(node.right)];
      case 'LogicalExpression':
        return this.logical(node.operator, node.left, this.of(node.right, isTest), isTest);
      case 'ConditionalExpression':
        return [
          'if',
          this.test(node.test),
          this.of(node.consequent, isTest),
          this.of(node.alternate, isTest),
        ];
      case 'SequenceExpression':
        return ['sequence', ...node.expressions.map((part) => this.of(part))];
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'UpdateExpression': {
        const [keep, before] = this.temporary(UNKNOWN);
        // Subtracting makes a number of a string, as `++` does.
        const step: Term = ['value', node.operator === '++' ? -1 : 1];
        const update = this.change(node.argument, (value) => [
          'binary',
          '-',
          ['write', keep[1], value],
          step,
        ]);
        return node.prefix ? update : ['sequence', update, ['unary', '+', before]];
      }
      case 'CallExpression':
        return this.instrumentation(node, isTest) ?? this.call(node);
      case 'OptionalCallExpression':
        return ['sequence', this.of(node.callee), this.maybeEvaluated(node.arguments), OTHER_CODE];
      case 'NewExpression':
        return ['call', UNKNOWN, UNKNOWN, ...[node.callee, ...node.arguments].map((part) => this.of(part))];
      case 'AwaitExpression':
        return ['sequence', this.of(node.argument), ['await']];
      case 'SpreadElement':
        return ['sequence', this.of(node.argument), OTHER_CODE];
      case 'ArrayExpression':
        return this.unknown(node.elements);
      case 'ObjectExpression':
        return this.unknown(node.properties);
      case 'ObjectProperty':
      case 'ObjectMethod':
        return this.unknown([node.computed ? node.key : null, 'value' in node ? node.value : null]);
      case 'TemplateLiteral':
        return this.unknown(node.expressions);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'BigIntLiteral':
      case 'RegExpLiteral':
      case 'PrivateName':
      case 'Super':
        return UNKNOWN;
      default:
        return MAY_EXIT;
    }
  }

  assign(wrapped: Node, value: Term): Term {
    const target = unwrap(wrapped);
    switch (target.type) {
      case 'Identifier':
        return ['write', this.variable(target.name), value];
      case 'MemberExpression':
        return ['store', this.of(target.object), this.keyOf(target), value];
      case 'ArrayPattern':
      case 'ObjectPattern': {
        const parts: (Node | null)[] = target.type === 'ArrayPattern' ? target.elements : target.properties;
        return ['unknown', value, ...parts.map((part) => (part ? this.assign(part, UNKNOWN) : NOTHING))];
      }
      case 'ObjectProperty':
        return this.assign(target.value, this.unknown([target.computed ? target.key : null]));
      case 'AssignmentPattern':
        return this.assign(target.left, this.maybeEvaluated([target.right]));
      case 'RestElement':
        return this.assign(target.argument, UNKNOWN);
      default:
        return MAY_EXIT;
    }
  }

  /** A temporary variable: one term that stores a value in it, and one that reads it. */
  temporary(value: Term): [keep: ['write', string, Term], again: Term] {
    const name = String(this.temporaries++);
    return [
      ['write', name, value],
      ['read', name],
    ];
  }

  private member(node: MemberExpression | OptionalMemberExpression): Term {
    const mayBeSkipped = node.type === 'OptionalMemberExpression' && node.computed;
    return [
      'member',
      this.of(node.object),
      mayBeSkipped ? this.maybeEvaluated([node.property]) : this.keyOf(node),
    ];
  }

  private keyOf({ computed, property }: MemberExpression | OptionalMemberExpression): Term {
    return !computed && property.type === 'Identifier' ? ['value', property.name] : this.of(property);
  }

  private logical(operator: string, left: Node, right: Term, isTest: boolean): Term {
    if (isTest && operator === '&&') return ['if', this.test(left), right, ['value', false]];
    if (isTest && operator === '||') return ['if', this.test(left), ['value', true], right];
    return this.shortCircuit(operator, this.of(left), right);
  }

  private shortCircuit(operator: string, left: Term, right: Term): Term {
    const [keep, again] = this.temporary(left);
    if (operator === '??') return ['if', ['binary', '==', keep, NOTHING], right, again];
    return operator === '&&' ? ['if', keep, right, again] : ['if', keep, again, right];
  }

  private assignment({ operator, left, right }: AssignmentExpression): Term {
    if (operator === '=') return this.assign(left, this.of(right));
    const applied = operator.slice(0, -1);
    return this.change(left, (value) =>
      ['&&', '||', '??'].includes(applied)
        ? this.shortCircuit(applied, value, this.of(right))
        : ['binary', applied, value, this.of(right)],
    );
  }

  /** Reads a target and writes it, and evaluates its object and key once. */
  private change(wrapped: Node, changed: (value: Term) => Term): Term {
    const target = unwrap(wrapped);
    if (target.type !== 'MemberExpression') return this.assign(target, changed(this.of(target)));
    const [keepOwner, owner] = this.temporary(this.of(target.object));
    const [keepKey, key] = this.temporary(this.keyOf(target));
    return ['store', keepOwner, keepKey, changed(['member', owner, key])];
  }

  private call(node: CallExpression): Term {
    const callee = unwrap(node.callee);
    const values = node.arguments.map((value) => this.of(value));
    if (callee.type !== 'MemberExpression') return ['call', NOTHING, this.of(callee), ...values];
    const [keep, receiver] = this.temporary(this.of(callee.object));
    return ['call', keep, ['member', receiver, this.keyOf(callee)], ...values];
  }

  /** Models a call that the instrumentation added: a switch or a probe. */
  private instrumentation({ callee, arguments: values }: CallExpression, isTest: boolean): Term | undefined {
    const [number, second, left, right] = values;
    const root = callee.type === 'MemberExpression' ? callee.object : callee;
    if (root.type !== 'Identifier' || root.name !== SWITCH) return undefined;
    if (root === callee && number?.type === 'NumericLiteral') return ['isOn', number.value];
    if (right && second?.type === 'StringLiteral')
      return ['binary', second.value, this.of(left), this.of(right)];
    return this.of(second, isTest);
  }

  private unknown(parts: (Node | null)[]): Term {
    return ['unknown', ...parts.flatMap((part) => (part ? [this.of(part)] : []))];
  }

  private maybeEvaluated(parts: Node[]): Term {
    return ['if', UNKNOWN, this.unknown(parts), UNKNOWN];
  }
}
