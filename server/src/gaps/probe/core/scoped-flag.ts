/** A flag that is on while some synchronous work runs. */
export class ScopedFlag {
  isOn = false;

  during<Result>(work: () => Result): Result {
    const before = this.isOn;
    this.isOn = true;
    try {
      return work();
    } finally {
      this.isOn = before;
    }
  }
}
