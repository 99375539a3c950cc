import { showControls } from '../../shared/escape';

const ZERO_WIDTH_SPACE = '\u200B';

/**
 * Keeps the user's code and names as they are written. VS Code would draw `$(name)` in a label as an icon,
 * and make `[text](command:…)` in a notification a link.
 */
export function asPlainText(text: string): string {
  return showControls(text).replaceAll(/[$\]](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}
