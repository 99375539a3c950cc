// A reporter for a fresh run, which leaves out the test files that --tests does not choose. Vitest's own filters match
// parts of a path, so they would let in others.
import { intercept } from '../../../probe/core/intercept';
import { isChosenHere } from '../../chosen-tests';
import type { Specification, Vitest } from './main-api';

export default class Filter {
  onInit({ specifications }: Vitest): void {
    const isChosen = isChosenHere();
    intercept(specifications, 'globTestSpecifications', async (proceed) => {
      const found: Specification[] = Object(await proceed());
      return found.filter(({ moduleId }) => isChosen(moduleId));
    });
  }
}
