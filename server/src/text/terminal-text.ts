import { showControls, unicodeEscape } from '../../../shared/escape';

/** GitHub Actions obeys a line that starts with `::`, and `##[` anywhere in one. Azure Pipelines obeys `##vso[`. */
const WORKFLOW_COMMAND = /:(?=:)(?<=^\s*:)|(?<=##(?:vso)?)\[/gi;

/** Makes any text one safe line for a terminal or a CI log. A line of JSON keeps its meaning. */
export function terminalText(text: string): string {
  return showControls(text).replace(WORKFLOW_COMMAND, unicodeEscape);
}

/** One message of a line protocol. Many clients read lines as `readline` does, and would split at U+2028. */
export function jsonLine(message: unknown): string {
  return `${terminalText(JSON.stringify(message))}\n`;
}
