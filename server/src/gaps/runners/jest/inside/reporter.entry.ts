// The reporter of a test worker. Jest's default one keeps a timer running, so the process would never be idle.
export default class SilentReporter {
  getLastError(): undefined {
    return undefined;
  }
}
