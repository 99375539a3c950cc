import { NondeterminismLog } from '../../core/nondeterminism';
import { nearFrames } from '../callers';

/** A `NondeterminismLog` that finds the caller on Node's stack. */
export class NondeterminismWatch extends NondeterminismLog {
  constructor() {
    super(() => nearFrames()[0]?.caller === 'project');
  }
}
