import type { Rule } from '../rule';
import { cellIsolation } from './cell-isolation';
import { markerMalformed } from './marker-malformed';
import { unsafeAny } from './unsafe-any';
import { unsafeAnyValue } from './unsafe-any-value';
import { unsafeCast } from './unsafe-cast';
import { unsafeForgedBrand } from './unsafe-forged-brand';
import { unsafeNonNull } from './unsafe-non-null';
import { unsafeSuppression } from './unsafe-suppression';

/** In the order of docs/rules.md. */
export const RULES: readonly Rule[] = [
  unsafeAny,
  unsafeCast,
  unsafeNonNull,
  unsafeSuppression,
  unsafeAnyValue,
  unsafeForgedBrand,
  cellIsolation,
  markerMalformed,
];
