import type { GapEvent } from '../model';

/** What is done this soon after a stage begins came from the cache, or needed no test. It says nothing of the pace. */
const AT_ONCE_MS = 30;
const ENOUGH_MS = 400;

/** Adds to each progress event how long its stage will take at the pace so far. */
export function withTimeLeft(
  emit: (event: GapEvent) => void,
  now = (): number => performance.now(),
): (event: GapEvent) => void {
  let start = { stage: '', done: 0, time: 0 };
  return (event) => {
    if (event.kind !== 'progress') return emit(event);
    const { phase, done, total } = event;
    const stage = `${phase} ${total}`;
    if (stage !== start.stage || done < start.done) start = { stage, done, time: now() };
    const elapsed = now() - start.time;
    if (elapsed < AT_ONCE_MS) start.done = done;
    if (elapsed < ENOUGH_MS || done === start.done || done >= total) return emit(event);
    return emit({
      ...event,
      secondsLeft: Math.ceil(((total - done) * elapsed) / (done - start.done) / 1000),
    });
  };
}
