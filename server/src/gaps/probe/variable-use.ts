/** Starts to note which environment variables this thread reads. */
export function watchVariables(): void {}
