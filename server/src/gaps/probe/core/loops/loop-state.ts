import { isObject } from '../intercept';
import { isArray, propertyOf } from './built-ins';
import { ANYTHING, between, either, exactly, isSame, type AbstractValue } from './value-ranges';

/** A property that the loop reads or writes by its name. */
interface Property {
  owner: unknown;
  key: string;
}

/** A variable's name, or a property. */
export type Slot = string | Property;

/** What each slot could hold at one point of a loop. One that is absent is as it was sampled. */
export type State = Map<Slot, AbstractValue>;

/** The variables and objects of a running loop, and which of them its later turns could change unseen. */
export class LoopMemory {
  /** Only grows. The analysis starts over when it does. */
  readonly changing = new Set<unknown>();
  private readonly properties = new Map<unknown, Map<string, Property>>();
  private readonly samples = new Map<Slot, AbstractValue>();

  constructor(names: string[], values: unknown[]) {
    for (const [index, name] of names.entries()) this.samples.set(name, exactly(values[index]));
  }

  property(owner: unknown, key: string): Property {
    const own = this.properties.get(owner) ?? new Map<string, Property>();
    const property = own.get(key) ?? { owner, key };
    this.properties.set(owner, own.set(key, property));
    if (!this.samples.has(property)) this.samples.set(property, propertyOf(owner, key));
    return property;
  }

  /** Whether it is an accessor, or a proxy's. */
  runsCode(property: Property): boolean {
    return isObject(property.owner) && this.samples.get(property) === ANYTHING;
  }

  /** From now on, nothing is known of the properties of this object. */
  forget(owner: unknown): void {
    this.changing.add(owner);
  }

  forgetAll(): void {
    this.forget(EVERY_OBJECT);
  }

  isForgotten(owner: unknown): boolean {
    return typeof owner !== 'string' && (this.changing.has(owner) || this.changing.has(EVERY_OBJECT));
  }

  read(state: State, slot: Slot): AbstractValue {
    if (typeof slot !== 'string' && this.isForgotten(slot.owner)) {
      return isArray(slot.owner) && slot.key === 'length' ? between(0, Infinity) : ANYTHING;
    }
    return state.get(slot) ?? this.samples.get(slot) ?? ANYTHING;
  }

  /** An absent state means that the point cannot be reached. */
  merged(a: State | undefined, b: State | undefined, merge = either): State | undefined {
    if (!a || !b) return a ?? b;
    const slots = new Set([...a.keys(), ...b.keys()]);
    return new Map(Array.from(slots, (slot) => [slot, merge(this.read(a, slot), this.read(b, slot))]));
  }

  isSame(a: State, b: State): boolean {
    return [...a.keys(), ...b.keys()].every((slot) => isSame(this.read(a, slot), this.read(b, slot)));
  }

  /** The sampled values that hold in `state`. */
  constants(state: State): AbstractValue[] {
    return Array.from(this.samples.keys(), (slot) => this.read(state, slot)).filter(
      ({ kind }) => kind === 'exact',
    );
  }
}

const EVERY_OBJECT = Symbol('every object');
