export type Cents = number;

export interface Coupon {
  percent: number;
  minimumSpend: Cents;
  /** The most that the coupon takes off. */
  cap?: Cents;
}

const BULK_QUANTITY = 10;
const BULK_PERCENT = 5;

export function percentOf(amount: Cents, percent: number): Cents {
  return Math.round((amount * percent) / 100);
}

export function bulkDiscount(price: Cents, quantity: number): Cents {
  if (quantity < BULK_QUANTITY) return 0;
  return percentOf(price * quantity, BULK_PERCENT);
}

export function couponDiscount(subtotal: Cents, coupon: Coupon): Cents {
  if (subtotal < coupon.minimumSpend) return 0;
  const discount = percentOf(subtotal, coupon.percent);
  return Math.min(discount, coupon.cap ?? discount);
}

export function formatPrice(amount: Cents): string {
  const sign = amount < 0 ? '-' : '';
  return sign + '€' + (Math.abs(amount) / 100).toFixed(2);
}
