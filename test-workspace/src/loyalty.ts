import type { Cents } from './pricing';

const CENTS_PER_POINT = 100;
const GOLD_FROM = 500;

export function pointsFor(total: Cents): number {
  return Math.floor(total / CENTS_PER_POINT);
}

export function isGold(points: number): boolean {
  return points >= GOLD_FROM;
}
