// @owns src/pricing.ts
import { describe, expect, it } from 'vitest';
import { bulkDiscount, couponDiscount, formatPrice, percentOf } from '../src/pricing';

describe('percentOf', () => {
  it('rounds to the nearest cent', () => {
    expect(percentOf(999, 10)).toBe(100);
    expect(percentOf(994, 10)).toBe(99);
  });
});

describe('bulkDiscount', () => {
  it('starts at ten items', () => {
    expect(bulkDiscount(200, 9)).toBe(0);
    expect(bulkDiscount(200, 10)).toBe(100);
    expect(bulkDiscount(200, 20)).toBe(200);
  });
});

describe('couponDiscount', () => {
  const coupon = { percent: 10, minimumSpend: 2000 };

  it('takes its share off', () => {
    expect(couponDiscount(8000, coupon)).toBe(800);
  });

  it('needs the minimum spend', () => {
    expect(couponDiscount(1500, coupon)).toBe(0);
  });

  it('stops at its cap', () => {
    expect(couponDiscount(8000, { ...coupon, cap: 500 })).toBe(500);
  });
});

describe('formatPrice', () => {
  it('shows euros and cents', () => {
    expect(formatPrice(1250)).toContain('12.50');
  });
});
