// A reporter for a fresh run, which leaves out the test files that --tests does not choose. Vitest's own filters match
// parts of a path, so they would let in others.
import { intercept } from '../../../probe/core/intercept';
import { isChosenHere } from '../../chosen-tests';
import type { Specification } from './main-api';
import type { Specification2 } from './vitest-2';

export default class Filter {
  onInit(vitest: { specifications?: object }): void {
    const isChosen = isChosenHere();
    if (!vitest.specifications) {
      intercept(vitest, 'globTestFiles', async (proceed) => {
        const found: Specification2[] = Object(await proceed());
        return found.filter(([, file]) => isChosen(file));
      });
      return;
    }
    intercept(vitest.specifications, 'globTestSpecifications', async (proceed) => {
      const found: Specification[] = Object(await proceed());
      return found.filter(({ moduleId }) => isChosen(moduleId));
    });
  }
}
