/** What the browser has kept about a customer. */
export class Profile {
  constructor(
    readonly name: string,
    private readonly saved: string,
  ) {}

  async load(): Promise<any> {
    return JSON.parse(this.saved);
  }
}
