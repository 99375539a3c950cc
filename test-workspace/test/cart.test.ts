// @owns src/cart.ts
import { beforeEach, describe, expect, it } from 'vitest';
import { Cart } from '../src/cart';

const tea = { sku: 'tea', price: 450 };
const mug = { sku: 'mug', price: 1200 };

describe('Cart', () => {
  let cart: Cart;

  beforeEach(() => {
    cart = new Cart();
  });

  it('adds up its lines', () => {
    cart.add(tea, 2);
    cart.add(mug);
    expect(cart.subtotal()).toBe(2100);
  });

  it('counts repeated additions towards the bulk discount', () => {
    cart.add(mug, 6);
    cart.add(mug, 4);
    expect(cart.subtotal()).toBe(11_400);
  });

  it('refuses a quantity of zero', () => {
    expect(() => cart.add(tea, 0)).toThrow(RangeError);
  });

  it('removes one product', () => {
    cart.add(tea);
    cart.add(mug);
    cart.remove('tea');
    expect(cart.subtotal()).toBe(1200);
  });

  it('applies a coupon to the total', () => {
    cart.add(mug, 5);
    expect(cart.total()).toBe(6000);
    expect(cart.total({ percent: 10, minimumSpend: 2000 })).toBe(5400);
  });
});
