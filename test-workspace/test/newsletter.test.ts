import { expect, it } from 'vitest';
import { parseEmail, Profile } from '../src/cells/customers';
import { welcomeFor } from '../src/cells/newsletter';

/** @verifies spec://checkout/customers#email */
it('takes only an address as an email', () => {
  expect(parseEmail('shopper@example.com')).toBe('shopper@example.com');
  expect(parseEmail('shopper')).toBeUndefined();
});

it('sends the letter to the saved address', async () => {
  const profile = new Profile('shopper', '{ "email": "shopper@example.com" }');
  expect(await welcomeFor(profile)).toEqual({ to: 'shopper@example.com', greeting: 'Welcome, shopper' });
});
