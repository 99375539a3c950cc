import type { Profile } from '../customers';
import type { Email } from '../customers/email';

export interface Letter {
  to: Email;
  greeting: string;
}

/** @deviates spec://checkout/customers#email addresses saved before 2.0 were never checked */
export async function welcomeFor(profile: Profile): Promise<Letter> {
  const saved = await profile.load();
  return { to: saved.email as Email, greeting: `Welcome, ${profile.name}` };
}
