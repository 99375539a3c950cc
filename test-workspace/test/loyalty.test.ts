// @owns src/loyalty.ts
import { expect, it } from 'vitest';
import { pointsFor } from '../src/loyalty';

it('gives fewer points than cents, whatever the total', () => {
  const total = 100 + Math.round(Math.random() * 1e9);
  expect(pointsFor(total)).toBeLessThan(total);
});
