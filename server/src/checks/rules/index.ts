import type { Rule } from '../rule';
import { cellIsolation } from './cell-isolation';
import { complexityCyclomatic } from './complexity-cyclomatic';
import { complexityLength } from './complexity-length';
import { complexityNesting } from './complexity-nesting';
import { complexityParameters } from './complexity-parameters';
import { docsMissing } from './docs-missing';
import { docsNotUpdated } from './docs-not-updated';
import { docsStale } from './docs-stale';
import { docsUnbound } from './docs-unbound';
import { duplicateBody } from './duplicate-body';
import { duplicateFile } from './duplicate-file';
import { duplicateRegion } from './duplicate-region';
import { graphCycle } from './graph-cycle';
import { interfaceDependencies } from './interface-dependencies';
import { interfaceExports } from './interface-exports';
import { interfaceImports } from './interface-imports';
import { interfaceMembers } from './interface-members';
import { markerMalformed } from './marker-malformed';
import { nativeError } from './native-error';
import { nativeWarning } from './native-warning';
import { sizeFile } from './size-file';
import { sizeLine } from './size-line';
import { syntaxError } from './syntax-error';
import { typesError } from './types-error';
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
  typesError,
  nativeError,
  nativeWarning,
  cellIsolation,
  markerMalformed,
  syntaxError,
  sizeFile,
  sizeLine,
  complexityLength,
  complexityParameters,
  complexityNesting,
  complexityCyclomatic,
  graphCycle,
  duplicateFile,
  duplicateBody,
  duplicateRegion,
  interfaceDependencies,
  interfaceImports,
  interfaceExports,
  interfaceMembers,
  docsUnbound,
  docsMissing,
  docsNotUpdated,
  docsStale,
];
