// Project text goes only inside code spans and blocks, whose fence is longer than any run of backticks in it.

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + text.replace(/\s+/g, ' ') + padding + fence;
}

export function fenced(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(Math.max(shortest, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length + 1)));
}
