import { isObject } from '../intercept';
import { effectOf, isArray, resultOf, isRounding, readsCharacter, takesItem } from './built-ins';
import { EXIT, type LoopModel, type Term } from './loop-model';
import { LoopMemory, type Slot, type State } from './loop-state';
import {
  ANYTHING,
  between,
  binary,
  either,
  exactly,
  isPrimitive,
  truthOf,
  unary,
  widened,
  type AbstractValue,
} from './value-ranges';

interface Assumptions {
  /** The switch that is on. */
  active: number;
  /** Whether a called function is taken to change nothing that the loop reads. */
  trustsCalls: boolean;
  /** Whether the event loop has turned, so that a test could end while the loop awaits. */
  yields: boolean;
}

/** Each nested loop multiplies the work. */
const MAX_TERMS = 100_000;
const MAX_ITEMS = 200;

/**
 * Runs all later turns of a loop on ranges of values, starting from a sample of its variables. If none can reach an
 * exit, returns the values that stay constant. An error that a call or an operator throws is not seen as an exit.
 */
export function proveEndless(
  model: LoopModel,
  values: unknown[],
  assumptions: Assumptions,
): AbstractValue[] | undefined {
  const memory = new LoopMemory(model.sampled, values);
  for (;;) {
    const forgotten = memory.forgottenCount;
    const turns = new Turns(model.shared, memory, assumptions);
    const state = turns.repeat(model.turn);
    if (turns.mayExit) return undefined;
    if (memory.forgottenCount === forgotten) return memory.constants(state);
  }
}

/** One pass of abstract interpretation over a loop. */
class Turns {
  mayExit = false;
  /** Absent where the code cannot be reached. */
  private state?: State = new Map();
  /** By label, the states that jump to the end of each open block. */
  private readonly blocks = new Map<number, State | undefined>();
  /** For each open `try`, every state that its handler could start in. */
  private readonly handlers: (State | undefined)[] = [];
  private terms = 0;

  constructor(
    private readonly shared: string[],
    private readonly memory: LoopMemory,
    private readonly assumptions: Assumptions,
  ) {}

  /** Returns a state that covers the start of every turn. */
  repeat(body: Term): State {
    let start: State = new Map(this.state);
    for (;;) {
      this.state = new Map(start);
      this.evaluate(body);
      const next = this.memory.merged(start, this.state, widened) ?? start;
      this.state = undefined;
      if (this.mayExit || this.memory.isSame(start, next)) return start;
      start = next;
    }
  }

  private evaluate(term: Term): AbstractValue {
    this.mayExit ||= ++this.terms > MAX_TERMS;
    if (!this.state || this.mayExit) return ANYTHING;
    switch (term[0]) {
      case 'value':
        return exactly(term[1]);
      case 'isOn':
        return exactly(term[1] === this.assumptions.active);
      case 'unknown':
      case 'sequence': {
        const [kind, ...parts] = term;
        const last = parts.map((part) => this.evaluate(part)).at(-1);
        return kind === 'sequence' && last ? last : ANYTHING;
      }
      case 'read':
        return this.read(term[1]);
      case 'write':
        return this.write(term[1], this.evaluate(term[2]));
      case 'member':
        return this.member(this.evaluate(term[1]), this.evaluate(term[2]));
      case 'item':
        return this.item(this.evaluate(term[1]));
      case 'store':
        return this.store(this.evaluate(term[1]), this.evaluate(term[2]), this.evaluate(term[3]));
      case 'unary':
        return unary(term[1], this.evaluate(term[2]));
      case 'binary':
        return binary(term[1], this.evaluate(term[2]), this.evaluate(term[3]));
      case 'call': {
        const [, ...parts] = term;
        return this.call(parts.map((part) => this.evaluate(part)));
      }
      case 'if':
        return this.branch(truthOf(this.evaluate(term[1])), term[2], term[3]);
      case 'block':
        return this.block(term[1], term[2]);
      case 'jump':
        return this.jump(term[1]);
      case 'try':
        return this.attempt(term[1], term[2]);
      case 'repeat':
        this.repeat(term[1]);
        return ANYTHING;
      default:
        return this.assumptions.yields ? this.jump(EXIT) : this.runOtherCode();
    }
  }

  private read(slot: Slot): AbstractValue {
    return this.state ? this.memory.read(this.state, slot) : ANYTHING;
  }

  private write(slot: Slot, value: AbstractValue): AbstractValue {
    this.state?.set(slot, value);
    for (const [index, state] of this.handlers.entries())
      this.handlers[index] = this.memory.merged(state, this.state);
    return value;
  }

  private member(owner: AbstractValue, key: AbstractValue): AbstractValue {
    if (owner.kind === 'exact' && this.memory.isOutside(owner.value, key)) return exactly(undefined);
    if (owner.kind !== 'exact' || !isPrimitive(key) || typeof key.value === 'symbol') return ANYTHING;
    const slot = this.memory.property(owner.value, String(key.value));
    return this.memory.runsCode(slot) ? this.runOtherCode() : this.read(slot);
  }

  private item(iterable: AbstractValue): AbstractValue {
    if (isPrimitive(iterable)) return ANYTHING;
    // Any other iterator may be the project's own code.
    if (iterable.kind !== 'exact' || !isArray(iterable.value)) return this.runOtherCode();
    const { length } = iterable.value;
    if (length === 0 || length > MAX_ITEMS) return ANYTHING;
    return Array.from({ length }, (_, index) => this.member(iterable, exactly(index))).reduce(either);
  }

  private store(owner: AbstractValue, key: AbstractValue, value: AbstractValue): AbstractValue {
    if (owner.kind !== 'exact') {
      if (!this.assumptions.trustsCalls) this.memory.forgetAll();
      return value;
    }
    const slot = isPrimitive(key) && this.memory.property(owner.value, String(key.value));
    if (slot && this.memory.runsCode(slot)) this.runOtherCode();
    // An array's length follows its items, and a typed array rounds what it is given.
    else if (!slot || isArray(owner.value) || ArrayBuffer.isView(owner.value))
      this.memory.forget(owner.value);
    else this.write(slot, value);
    return value;
  }

  private call([receiver = ANYTHING, callee = ANYTHING, ...values]: AbstractValue[]): AbstractValue {
    if (callee.kind !== 'exact' || receiver.kind !== 'exact') return this.runOtherCode();
    const effect = effectOf(callee.value);
    if (effect === 'any') return this.runOtherCode();
    if (takesItem(callee.value) && isArray(receiver.value)) {
      const length = this.member(receiver, exactly('length'));
      if (length.kind === 'exact' && length.value === 0) return exactly(undefined);
    }
    if (effect === 'receiver') this.memory.forgetItems(receiver.value);
    // The range of a rounded number is within one of its own.
    if (values[0]?.kind === 'range' && isRounding(callee.value))
      return binary('+', values[0], between(-1, 1));
    // These drop the fraction of an index, which moves it by less than one.
    const isOffText = (index: AbstractValue): boolean =>
      typeof receiver.value === 'string' &&
      this.memory.isOutside(receiver.value, binary('+', index, between(-1, 1)));
    if (values[0] && readsCharacter(callee.value) && isOffText(values[0]))
      return resultOf(callee.value, receiver.value, [-1]);
    const isKnown = !isObject(receiver.value) || !this.memory.isForgotten(receiver.value);
    if (effect !== 'none' || !isKnown || !values.every(isPrimitive)) return ANYTHING;
    return resultOf(
      callee.value,
      receiver.value,
      values.map(({ value }) => value),
    );
  }

  private runOtherCode(): AbstractValue {
    if (this.assumptions.trustsCalls) return ANYTHING;
    this.memory.forgetAll();
    for (const name of this.shared) this.write(name, ANYTHING);
    return ANYTHING;
  }

  private branch(truth: boolean | undefined, then: Term, otherwise: Term): AbstractValue {
    if (truth !== undefined || !this.state) return this.evaluate(truth ? then : otherwise);
    const before = new Map(this.state);
    const first = this.evaluate(then);
    const afterFirst = this.state;
    this.state = before;
    const second = this.evaluate(otherwise);
    this.state = this.memory.merged(afterFirst, this.state);
    return either(first, second);
  }

  private block(label: number, body: Term): AbstractValue {
    this.blocks.set(label, undefined);
    this.evaluate(body);
    this.state = this.memory.merged(this.state, this.blocks.get(label));
    this.blocks.delete(label);
    return ANYTHING;
  }

  private jump(label: number): AbstractValue {
    if (this.blocks.has(label))
      this.blocks.set(label, this.memory.merged(this.blocks.get(label), this.state));
    else this.mayExit = true;
    this.state = undefined;
    return ANYTHING;
  }

  private attempt(body: Term, handler: Term): AbstractValue {
    this.handlers.push(new Map(this.state));
    this.evaluate(body);
    const afterBody = this.state;
    this.state = this.handlers.pop();
    this.evaluate(handler);
    this.state = this.memory.merged(afterBody, this.state);
    return ANYTHING;
  }
}
