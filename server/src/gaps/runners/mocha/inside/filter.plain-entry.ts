// A `--require` for mocha's command line, which leaves out the test files that --tests does not choose.
import path from 'node:path';
import { isChosenHere } from '../../chosen-tests';
import type { Mocha } from './api';
import { MochaItself } from './running-mocha';

const isChosen = isChosenHere();
const filesOf = new WeakMap<Mocha, string[]>();

Object.defineProperty(MochaItself.prototype, 'files', {
  get(this: Mocha) {
    return filesOf.get(this);
  },
  set(this: Mocha, files: string[]) {
    // The constructor sets an empty list before it sets the options.
    const isSetUp = (file: string): boolean =>
      this.options.file?.some((other) => path.resolve(other) === file) ?? false;
    filesOf.set(
      this,
      files.filter((file) => isChosen(path.resolve(file)) || isSetUp(path.resolve(file))),
    );
  },
});
