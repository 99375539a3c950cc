import type { Profile } from '../customers';
import type { Email } from '../customers/email';

export interface Receipt {
  to: Email;
  greeting: string;
}

/** @deviates spec://checkout/customers#email addresses saved before 2.0 were never checked */
export async function receiptFor(profile: Profile): Promise<Receipt> {
  const saved = await profile.load();
  return { to: saved.email as Email, greeting: `Thank you, ${profile.name}` };
}
