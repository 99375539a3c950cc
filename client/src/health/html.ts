import { escapeHtml } from '../../../shared/escape';

/** Markup. Whatever else goes into a template is text, and is escaped. */
export class Html {
  constructor(readonly source: string) {}
}

type TemplateValue = Html | string | number | false | undefined | TemplateValue[];

export function html(strings: TemplateStringsArray, ...parts: TemplateValue[]): Html {
  return new Html(String.raw({ raw: strings }, ...parts.map(sourceOf)));
}

/** A sentence in which the project's own words stand between backticks. */
export function sentence(text: string): Html {
  return html`${text.split('`').map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

/** The page's script writes it in the user's own time zone. */
export function time(iso: string): Html {
  return html`<time datetime="${iso}">${iso}</time>`;
}

function sourceOf(part: TemplateValue): string {
  if (part instanceof Html) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  return part === false || part === undefined ? '' : escapeHtml(String(part));
}
