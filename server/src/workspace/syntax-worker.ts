// The entry of the thread that parses, so that the thread that answers the user never waits on it.
import { parentPort } from 'node:worker_threads';
import { GAP_SYNTAX } from '../gaps';
import { Refusal } from '../source';
import { layOut } from './layout';
import { placeTests } from './test-places';

const operations = { ...GAP_SYNTAX, layOut, placeTests };

export type Operations = typeof operations;

export interface Call {
  id: number;
  operation: keyof Operations;
  argument: never;
}

export type Answer = { id: number } & (
  { result: unknown } | { refusal: { cause: string; fix: string } } | { error: unknown }
);

function answer({ id, operation, argument }: Call): Answer {
  try {
    return { id, result: operations[operation](argument) };
  } catch (error) {
    return error instanceof Refusal
      ? { id, refusal: { cause: error.message, fix: error.fix } }
      : { id, error };
  }
}

parentPort?.on('message', (call: Call) => parentPort?.postMessage(answer(call)));
