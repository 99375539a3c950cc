declare const checked: unique symbol;

/** An address that has passed `parseEmail`. */
export type Email = string & { readonly [checked]: 'Email' };

export function isEmail(text: string): text is Email {
  return text.includes('@');
}

/** @implements spec://checkout/customers#email */
export function parseEmail(text: string): Email | undefined {
  return isEmail(text) ? text : undefined;
}
