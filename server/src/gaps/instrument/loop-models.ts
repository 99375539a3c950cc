import type { Loop, Node, SwitchStatement, TryStatement } from '@babel/types';
import { spanOf, type Path } from '../../syntax';
import { contains } from '../../text';
import { EXIT, type LoopModel, type Term } from '../probe/core/loops/loop-model';
import { ExpressionModels, MAY_EXIT, NOTHING, UNKNOWN } from './expression-models';
import { scopeOf } from '../mutants/scopes';

export function isLoop(node: Node): node is Loop {
  return /^(?:For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type);
}

/** The globals that stay as they are. Any other could be assigned by a callee. */
const CONSTANT_GLOBAL = /^(?:undefined|[A-Z]\w*|isNaN|isFinite|parseInt|parseFloat)$/;

/** A loop has no model if an iterator ends it, or if only an error from a callee can end it. */
export function modelOf(loop: Path, isShared: (scope: Path, name: string) => boolean): LoopModel | undefined {
  const { node } = loop;
  if (!isLoop(node) || 'right' in node) return undefined;
  const sampled = new Set<string>();
  const shared = new Set<string>();
  const statements = new StatementModels(loop, (at, name) => {
    const scope = scopeOf(at, name);
    const isLocal = scope && contains(spanOf(node.body), spanOf(scope.node));
    const variable = isLocal ? `${name}@${spanOf(scope.node).start}` : name;
    if (!isLocal) sampled.add(name);
    if (scope ? isShared(scope, name) : name !== 'this' && !CONSTANT_GLOBAL.test(name)) shared.add(variable);
    return variable;
  });
  try {
    const { body, update, test } = statements.partsOf(node, { breakTo: EXIT, names: labelsOf(loop) });
    if (!statements.hasExit && isAlwaysTrue(node.test)) return undefined;
    return { turn: ['sequence', body, update, test], sampled: [...sampled], shared: [...shared] };
  } catch (error) {
    // An expression that is thousands of operators deep.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** What a `break` or a `continue` can name. */
interface JumpTarget {
  /** The empty name is for a jump that has no label. */
  names: string[];
  breakTo: number;
  continueTo?: number;
}

/** Turns the statements of a loop into terms. */
class StatementModels {
  hasExit = false;
  private readonly expressions: ExpressionModels;
  private readonly targets: JumpTarget[] = [];
  private labels = 0;

  constructor(
    private at: Path,
    variable: (at: Path, name: string) => string,
  ) {
    this.expressions = new ExpressionModels((name) => variable(this.at, name));
  }

  partsOf(node: Loop, { names, breakTo }: JumpTarget): Record<'body' | 'update' | 'test', Term> {
    const continueTo = this.labels++;
    const body = this.within({ names: ['', ...names], breakTo, continueTo }, () => this.of(node.body));
    const test = 'right' in node ? UNKNOWN : node.test && this.expressions.test(node.test);
    return {
      body: ['block', continueTo, body],
      update: node.type === 'ForStatement' ? this.expressions.of(node.update) : NOTHING,
      test: test ? ['if', test, NOTHING, ['jump', breakTo]] : NOTHING,
    };
  }

  private of(node: Node | null | undefined): Term {
    if (!node) return NOTHING;
    const parent = this.at;
    this.at = { node, parent, key: '', inList: false };
    const term = this.termFor(node);
    this.at = parent;
    return term;
  }

  private termFor(node: Node): Term {
    const { expressions } = this;
    if (isLoop(node)) return this.innerLoop(node);
    switch (node.type) {
      case 'BlockStatement':
        return ['sequence', ...node.body.map((statement) => this.of(statement))];
      case 'ExpressionStatement':
        return expressions.of(node.expression);
      case 'VariableDeclaration': {
        const assigned = node.declarations.filter(({ init }) => init || node.kind !== 'var');
        const terms = assigned.map(({ id, init }) => expressions.assign(id, expressions.of(init)));
        return node.kind.endsWith('using') ? MAY_EXIT : ['sequence', ...terms];
      }
      case 'IfStatement':
        return ['if', expressions.test(node.test), this.of(node.consequent), this.of(node.alternate)];
      case 'SwitchStatement':
        return this.cases(node);
      case 'TryStatement':
        return this.attempt(node);
      case 'CatchClause':
        return [
          'sequence',
          node.param ? expressions.assign(node.param, UNKNOWN) : NOTHING,
          this.of(node.body),
        ];
      case 'LabeledStatement': {
        const breakTo = this.labels++;
        return [
          'block',
          breakTo,
          this.within({ names: [node.label.name], breakTo }, () => this.of(node.body)),
        ];
      }
      case 'BreakStatement':
      case 'ContinueStatement': {
        const key = node.type === 'BreakStatement' ? 'breakTo' : 'continueTo';
        const name = node.label?.name ?? '';
        const target = this.targets.findLast((one) => one.names.includes(name) && one[key] !== undefined);
        return this.jump(target?.[key] ?? EXIT);
      }
      case 'EmptyStatement':
      case 'FunctionDeclaration':
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
        return NOTHING;
      default:
        // `return`, `throw`, and what is not modelled.
        return this.jump(EXIT);
    }
  }

  private innerLoop(node: Loop): Term {
    const { expressions } = this;
    const breakTo = this.labels++;
    const { body, update, test } = this.partsOf(node, { names: labelsOf(this.at), breakTo });
    if ('right' in node) {
      const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
      const [keep, iterable] = expressions.temporary(expressions.of(node.right));
      const item: Term =
        node.type === 'ForInStatement' ? UNKNOWN : node.await ? ['await'] : ['item', iterable];
      // The iterator also runs in the last iteration, where it gives no item.
      const turn: Term = ['sequence', item, test, target ? expressions.assign(target, item) : NOTHING, body];
      return ['block', breakTo, ['sequence', keep, ['repeat', turn]]];
    }
    if (node.type === 'DoWhileStatement') return ['block', breakTo, ['repeat', ['sequence', body, test]]];
    const init = node.type === 'ForStatement' ? node.init : undefined;
    const start = init?.type === 'VariableDeclaration' ? this.of(init) : expressions.of(init);
    return ['block', breakTo, ['sequence', start, ['repeat', ['sequence', test, body, update]]]];
  }

  /** Nested blocks, each followed by one case, so that a jump to its end enters that case and falls through. */
  private cases({ discriminant, cases }: SwitchStatement): Term {
    const breakTo = this.labels++;
    const first = this.labels;
    this.labels += cases.length;
    const inside = this.at;
    this.at = inside.parent ?? inside;
    const [keep, value] = this.expressions.temporary(this.expressions.of(discriminant));
    this.at = inside;
    const choices = cases.flatMap(({ test }, index): Term[] =>
      test
        ? [['if', ['binary', '===', value, this.expressions.of(test)], ['jump', first + index], NOTHING]]
        : [],
    );
    const fallback = cases.findIndex(({ test }) => !test);
    let term: Term = ['sequence', keep, ...choices, ['jump', fallback < 0 ? breakTo : first + fallback]];
    for (const [index, { consequent }] of cases.entries()) {
      const body = this.within({ names: [''], breakTo }, () => consequent.map((one) => this.of(one)));
      term = ['sequence', ['block', first + index, term], ...body];
    }
    return ['block', breakTo, term];
  }

  private attempt({ block, handler, finalizer }: TryStatement): Term {
    // A `finally` runs on each jump out of the block too, which is not modelled.
    return finalizer ? MAY_EXIT : ['try', this.of(block), this.of(handler)];
  }

  private jump(label: number): Term {
    this.hasExit ||= label === EXIT;
    return ['jump', label];
  }

  private within<Result>(target: JumpTarget, work: () => Result): Result {
    this.targets.push(target);
    const result = work();
    this.targets.pop();
    return result;
  }
}

function labelsOf({ parent }: Path): string[] {
  return parent?.node.type === 'LabeledStatement' ? [parent.node.label.name, ...labelsOf(parent)] : [];
}

/** Whether the condition is a constant when every switch is off. */
function isAlwaysTrue(test: Node | null | undefined): boolean {
  if (!test) return true;
  const term = new ExpressionModels((name) => name).test(test);
  const unswitched = (one: Term): Term =>
    one[0] === 'if' && one[1][0] === 'isOn' ? unswitched(one[3]) : one;
  return unswitched(term)[0] === 'value';
}
