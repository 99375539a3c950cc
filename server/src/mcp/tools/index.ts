import type { Tool } from '../tool';
import { ask } from './ask';
import { check } from './check';
import { close, prove } from './close';
import { gaps } from './gaps';
import { health } from './health';
import { complete, scope, type, validate } from './types';

/** No tool approves a queued action: only a person may. */
export const TOOLS: Tool[] = [validate, scope, complete, type, check, gaps, close, prove, health, ask];
