// The module for jest's `--filter`, which leaves out the test files that --tests does not choose.
import { isChosenHere } from '../../chosen-tests';

module.exports = async (files: string[]): Promise<{ filtered: unknown[] }> => ({
  // Jest 30 takes the paths, and jest 29 the objects.
  filtered: files.filter(isChosenHere()).flatMap((test) => [test, { test }]),
});
