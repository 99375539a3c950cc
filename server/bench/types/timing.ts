export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** To one decimal. */
export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? Number.NaN;
  return Math.round(value * 10) / 10;
}

/** A text that no earlier round had, with one more type error than the original. */
export function edited(text: string, round: number): string {
  return `${text}\nexport const benchEdit${round}: string = ${round};\n`;
}
