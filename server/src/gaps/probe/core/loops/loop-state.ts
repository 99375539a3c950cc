import { isObject } from '../intercept';
import { indexesOf, isArray, propertyOf } from './built-ins';
import {
  ANYTHING,
  between,
  binary,
  either,
  exactly,
  isSame,
  truthOf,
  type AbstractValue,
} from './value-ranges';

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
  private readonly changing = new Set<unknown>();
  /** Arrays whose items and length could change, but nothing else of them. */
  private readonly changingItems = new Set<unknown>();
  private readonly properties = new Map<unknown, Map<string, Property>>();
  private readonly samples = new Map<Slot, AbstractValue>();
  private readonly indexes = new Map<unknown, AbstractValue>();

  constructor(names: string[], values: unknown[]) {
    for (const [index, name] of names.entries()) this.samples.set(name, exactly(values[index]));
  }

  /** Only grows. The analysis starts over when it does. */
  get forgottenCount(): number {
    return this.changing.size + this.changingItems.size;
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

  /** Whether an index has run off either end of an array or a string, so that no item is there. */
  isOutside(owner: unknown, index: AbstractValue): boolean {
    if (index.kind !== 'range' || this.isForgotten(owner)) return false;
    const present = this.indexes.get(owner) ?? indexesOf(owner);
    this.indexes.set(owner, present);
    return truthOf(binary('===', index, present)) === false;
  }

  /** From now on, nothing is known of the properties of this object. */
  forget(owner: unknown): void {
    this.changing.add(owner);
  }

  /** An array keeps its methods. */
  forgetItems(owner: unknown): void {
    (isArray(owner) ? this.changingItems : this.changing).add(owner);
  }

  forgetAll(): void {
    this.forget(EVERY_OBJECT);
  }

  /** Without a key, whether any of its properties is. */
  isForgotten(owner: unknown, key?: string): boolean {
    if (typeof owner === 'string') return false;
    const isItem = key === undefined || key === 'length' || !Number.isNaN(Number(key));
    return (
      this.changing.has(owner) || this.changing.has(EVERY_OBJECT) || (isItem && this.changingItems.has(owner))
    );
  }

  read(state: State, slot: Slot): AbstractValue {
    if (typeof slot !== 'string' && this.isForgotten(slot.owner, slot.key)) {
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
