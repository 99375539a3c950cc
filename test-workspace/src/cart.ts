import { bulkDiscount, couponDiscount, type Cents, type Coupon } from './pricing';

export interface Product {
  sku: string;
  price: Cents;
}

export interface Line {
  product: Product;
  quantity: number;
}

const MAX_QUANTITY = 99;

export class Cart {
  private lines: Line[] = [];

  add(product: Product, quantity = 1): void {
    if (quantity < 1 || quantity > MAX_QUANTITY) {
      // ts-oracle-ignore string: callers match on the error's class, not on its wording
      throw new RangeError('That quantity cannot be ordered.');
    }
    const line = this.lines.find((other) => other.product.sku === product.sku);
    if (line) line.quantity += quantity;
    else this.lines.push({ product, quantity });
  }

  remove(sku: string): void {
    this.lines = this.lines.filter((line) => line.product.sku !== sku);
  }

  subtotal(): Cents {
    let sum = 0;
    for (const { product, quantity } of this.lines) {
      sum += product.price * quantity - bulkDiscount(product.price, quantity);
    }
    return sum;
  }

  total(coupon?: Coupon): Cents {
    const subtotal = this.subtotal();
    return coupon ? subtotal - couponDiscount(subtotal, coupon) : subtotal;
  }
}
