// Taken at load, as tests replace it.
const RealError = Error;

/** Deep enough to get past our interceptors and an assertion library. */
export function currentStack(): unknown {
  const limit = RealError.stackTraceLimit;
  RealError.stackTraceLimit = 24;
  const { stack } = new RealError();
  RealError.stackTraceLimit = limit;
  return stack;
}
