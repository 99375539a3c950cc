import assert from 'node:assert/strict';
import { ProcessState } from '../../src/gaps/probe/node/worker/process-state';

describe("a test worker's listeners", () => {
  const [own, added] = [() => 1, () => 2];
  afterEach(() => process.removeAllListeners('SIGUSR2'));

  it('are put back after a run that replaced them, so that the worker can be reused', () => {
    process.on('SIGUSR2', own);
    const state = new ProcessState([]);
    process.off('SIGUSR2', own).on('SIGUSR2', added);
    assert.deepEqual([state.restore(), process.listeners('SIGUSR2')], [true, [own]]);
  });

  it('cannot be put back once one for a single event has had it', () => {
    process.once('SIGUSR2', own);
    const state = new ProcessState([]);
    process.emit('SIGUSR2');
    assert.equal(state.restore(), false);
  });
});
