import assert from 'node:assert/strict';
import { ProcessState } from '../../src/gaps/probe/node/worker/process-state';

const EVENT = 'an event of this test';
const emitter = process.stdout;

describe("a test worker's listeners", () => {
  const [own, added] = [() => 1, () => 2];
  afterEach(() => emitter.removeAllListeners(EVENT));

  it('are put back after a run that replaced them, so that the worker can be reused', () => {
    emitter.on(EVENT, own);
    const state = new ProcessState([]);
    emitter.off(EVENT, own).on(EVENT, added);
    assert.deepEqual([state.restore(), emitter.listeners(EVENT)], [true, [own]]);
  });

  it('cannot be put back once one for a single event has had it', () => {
    emitter.once(EVENT, own);
    const state = new ProcessState([]);
    emitter.emit(EVENT);
    assert.equal(state.restore(), false);
  });
});
