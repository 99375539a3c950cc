import { isGold } from './loyalty';
import type { Cents, Coupon } from './pricing';

export interface Receipt {
  greeting: string;
  amount: string;
  gold: boolean;
  couponCap?: Cents;
}

const EUROS = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

export function receiptFor(total: Cents, points: number, coupon?: Coupon): Receipt {
  return {
    greeting: 'Thank you!',
    amount: EUROS.format(total / 100),
    gold: isGold(points),
    couponCap: coupon && coupon?.cap,
  };
}

export function normalizeSku(sku: string): string {
  return sku.trim().toUpperCase();
}
