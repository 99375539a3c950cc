import type { Cents } from './pricing';

export type Zone = 'domestic' | 'abroad';

export interface Order {
  subtotal: Cents;
  grams: number;
  zone: Zone;
  fragile?: boolean;
}

const FREE_FROM: Cents = 5000;
const LETTER_GRAMS = 500;
const BASE_RATE: Record<Zone, Cents> = { domestic: 390, abroad: 990 };
const RATE_PER_KILO: Cents = 150;

export function shippingCost(order: Order): Cents {
  if (order.zone === 'domestic' && order.subtotal >= FREE_FROM) return 0;
  const base = BASE_RATE[order.zone];
  if (order.grams <= LETTER_GRAMS && !order.fragile) return base;
  const kilos = Math.ceil(order.grams / 1000);
  return base + kilos * RATE_PER_KILO;
}

export function deliveryDays(zone: Zone, express: boolean): number {
  const days = zone === 'domestic' ? 2 : 6;
  return express ? days / 2 : days;
}
