import type { Operator } from '../change';
import { arithmetic } from './arithmetic';
import { array } from './array';
import { assignment } from './assignment';
import { body } from './body';
import { boolean } from './boolean';
import { callValue } from './call-value';
import { comparison } from './comparison';
import { condition } from './condition';
import { droppedMethod } from './dropped-method';
import { equality } from './equality';
import { field } from './field';
import { logical } from './logical';
import { loop } from './loop';
import { method } from './method';
import { optionalChain } from './optional-chain';
import { regex } from './regex';
import { skippedCall } from './skipped-call';
import { string } from './string';
import { unary } from './unary';
import { update } from './update';

/** If two operators produce the same program, the earlier one gets the mutant. */
export const OPERATORS: readonly Operator[] = [
  body,
  condition,
  loop,
  comparison,
  equality,
  arithmetic,
  logical,
  unary,
  update,
  assignment,
  callValue,
  skippedCall,
  field,
  boolean,
  string,
  array,
  optionalChain,
  method,
  droppedMethod,
  regex,
];
