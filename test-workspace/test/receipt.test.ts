// @owns src/receipt.ts#receiptFor
import { describe, expect, it } from 'vitest';
import { normalizeSku, receiptFor } from '../src/receipt';

describe('receiptFor', () => {
  it('shows the amount, the status and the cap', () => {
    const receipt = receiptFor(1250, 500, { percent: 10, minimumSpend: 0, cap: 300 });
    expect(receipt.amount).toBe('€12.50');
    expect(receipt.gold).toBe(true);
    expect(receipt.couponCap).toBe(300);
  });
});

describe('normalizeSku', () => {
  it('does not mind spaces', () => {
    expect(normalizeSku(' Tea ')).toBe(normalizeSku('Tea'));
  });
});
