// @owns src/shipping.ts
import { describe, expect, it } from 'vitest';
import { shippingCost } from '../src/shipping';

describe('shippingCost', () => {
  it('is free for a large domestic order', () => {
    expect(shippingCost({ subtotal: 8000, grams: 300, zone: 'domestic' })).toBe(0);
  });

  it('is the base rate for a letter', () => {
    expect(shippingCost({ subtotal: 1200, grams: 300, zone: 'domestic' })).toBe(390);
    expect(shippingCost({ subtotal: 8000, grams: 300, zone: 'abroad' })).toBe(990);
  });

  it('is higher for a parcel', () => {
    expect(shippingCost({ subtotal: 1200, grams: 2400, zone: 'domestic' })).toBeGreaterThan(390);
  });
});
