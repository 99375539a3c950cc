import { hasBeenReviewed, isSwitchedOff } from '../../health';
import { isNoisy } from '../../files';

const LEAST_PAUSE_MS = 2000;
/** The pause is this many times the last review's duration, so reviews use a fifth of one core at most. */
const PAUSE_PER_WORK = 4;

/** The changes in otherwise ignored folders that matter to a review: another command's output, and an install. */
const RELEVANT = [
  /^\.ts-oracle\/(?:gaps\/results\.json|logs\/outcomes\.jsonl|health\/(?:queue\.jsonl|signals\/baseline\.json))$/,
  /(?:^|\/)node_modules(?:\/typescript|\/\.package-lock\.json)?$/,
];

/** Reviews again after a change, in a root that has been reviewed before. */
export class AutoReview {
  private timer?: NodeJS.Timeout;
  private isReviewing = false;
  private isDue = false;
  private isClosed = false;
  private pauseMs = LEAST_PAUSE_MS;

  constructor(
    private readonly root: string,
    private readonly review: () => Promise<void> | undefined,
  ) {}

  /** `file` is root-relative. Without one, anything may have changed. */
  noteChange(file?: string): void {
    if (file !== undefined && isNoisy(file) && !RELEVANT.some((pattern) => pattern.test(file))) return;
    this.isDue = true;
    this.schedule();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.timer || this.isReviewing || this.isClosed || !this.isDue) return;
    this.timer = setTimeout(() => void this.reviewIfWanted(), this.pauseMs).unref();
  }

  private async reviewIfWanted(): Promise<void> {
    this.timer = undefined;
    this.isDue = false;
    if (isSwitchedOff() || !hasBeenReviewed(this.root)) return;
    const start = performance.now();
    this.isReviewing = true;
    await this.review();
    this.isReviewing = false;
    this.pauseMs = Math.max(LEAST_PAUSE_MS, PAUSE_PER_WORK * (performance.now() - start));
    this.schedule();
  }
}
