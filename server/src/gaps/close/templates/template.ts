import type { Template } from '../../probe/core/search/protocol';
import type { Callable } from '../read/callables';

/** A template with its code, and with the place in its file where a test made from it goes. */
export interface TestTemplate extends Template {
  /** One call; calls to the methods of a new object; or the statements of a test. */
  origin: 'call' | 'class' | 'test';
  /** For each step, its text, with the number of each hole in place of that hole. */
  code: (string | number)[][];
  /** For each hole, the code that the test has there. A list of arguments has none. */
  asWritten: (string | null)[];
  /** What a call or a class template calls, if that is known, and the name that the test has for it. */
  callable?: Callable;
  callee?: string;
  /** What the file does not import yet. */
  imports: NeededImport[];
  /** The parameter that the runner's context comes in, and the names that it binds. */
  context?: { code: string; names: string[] };
  /** The code of the hooks that bring back the state at the start of a test. */
  hooks: string[];
  /** The variables in scope there. */
  names: string[];
  slot: Slot;
  /** After its suite, where it needs nothing of that. For a test that the suite's title would contradict. */
  outerSlot?: Slot;
}

export interface NeededImport {
  local: string;
  /** An export's name, or `default`. */
  imported: string;
  specifier: string;
}

export interface Slot {
  /** The end of the line after which the test goes. */
  offset: number;
  indent: string;
  /** The titles of the suites around it. */
  suites: string[];
  /** The test goes in a new suite, as the file has one for each function. */
  newSuite?: { keyword: string; title: string };
}
