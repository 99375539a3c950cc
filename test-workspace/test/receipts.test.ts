import { expect, it } from 'vitest';
import { parseEmail, Profile } from '../src/cells/customers';
import { receiptFor } from '../src/cells/receipts';

/** @verifies spec://checkout/customers#email */
it('takes only an address as an email', () => {
  expect(parseEmail('shopper@example.com')).toBe('shopper@example.com');
  expect(parseEmail('shopper')).toBeUndefined();
});

it('sends the receipt to the saved address', async () => {
  const profile = new Profile('shopper', '{ "email": "shopper@example.com" }');
  expect(await receiptFor(profile)).toEqual({ to: 'shopper@example.com', greeting: 'Thank you, shopper' });
});
