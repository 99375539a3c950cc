export { Cart, type Line, type Product } from './cart';
export { bulkDiscount, couponDiscount, formatPrice, type Cents, type Coupon } from './pricing';
export { deliveryDays, shippingCost, type Order, type Zone } from './shipping';
