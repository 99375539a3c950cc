export { Cart, type Line, type Product } from './cart';
export { isGold, pointsFor } from './loyalty';
export { bulkDiscount, couponDiscount, formatPrice, type Cents, type Coupon } from './pricing';
export { normalizeSku, receiptFor, type Receipt } from './receipt';
export { deliveryDays, shippingCost, type Order, type Zone } from './shipping';
